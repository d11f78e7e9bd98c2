"""Text of any accepted format as a table."""

import codecs
import re

from ...errors import InputError
from ...i18n import create_message
from ..spec import TableSpec
from ..table import Limits, Table
from .delimited import split_cells
from .grid_table import parse_grid

# What browsers, spreadsheets and Windows save. Each further encoding makes short files more ambiguous.
ENCODINGS = "ascii utf_8 utf_16 utf_16_le utf_16_be utf_32 cp949 cp1250 cp1251 cp1252 cp932 gb18030".split()
# How JSON, or a list in Python or R, begins.
_CODE = rb"""(?x)(?:\s*+(?:\#|//)[^\n]*+\n)*+\s*+
    (?: (?:import|from)\ [\w.]+\s | >>>|>\ [\w.]+|In\ ?\[
      | (?:(?:const|let|var)\ )?(?:[^\s,;|=:()\[\]{}"]++\ *+(?:=|<-|:)\s*+)?
        (?:[\w.]*?(?:array|tensor|Series|DataFrame|data\.frame|list|factor|matrix|\bc)\(
          | [\[({]\s*+(?:[-+.\d\[({"'\])}]|(?i:true|false|yes|no|null|none|nan?)\b|np\.|//) )
      | \w++\ *+(?:=|<-|:)\ *+[-+.\d][^\n]*+\n\s*+\w++\ *+(?:=|<-|:)[^\n]*+\s*+\Z )"""
# Printouts are short. Larger input is a file, which has none of this.
_MAX_PRINTOUT_BYTES = 1_000_000
_FRAME = r"""(?mx)^[ \t]*(?:```.* | \#\ A\ tibble:.* | shape:\ \(\d.* | (?:Name:\ .*,\ )?dtype:\ \w+
        | \[\d+\ rows\ x\ \d+\ columns\] | [┌╞└][─═┬╪┴]+[┐╡┘] | (?:<\w{3,5}>\ *)+
        | │(?:\ *(?:[fiu]\d+|str|bool|date|cat)\ *[┆│])+ )[ \t]*$"""
_TRUNCATION = re.compile(r"^(?:# . (?:with )?[\d,]+ more rows|\.\.+ +\.\.|│ *…| *\[ reached).*", re.MULTILINE)
_R_MATRIX = re.compile(r"^(?: +\[,\d+\])+ *((?:\n *\[\d+,\].*)+)", re.MULTILINE)
_STATA_ROW = re.compile(r"^(?:\. list\b.*| *(?:\d+\.)? +[|+](?:-+|(.*))[|+])$", re.MULTILINE)
_MARKERS = (b"```", b". |", b"tibble", b"dtype: ", b" rows x ", b"[,1]", b"[ reached", "│".encode())


def read_text(content: str | bytes, spec: TableSpec, limits: Limits, is_partial: bool) -> Table:
    """`is_partial` says that the text may hold only forecasts, or only outcomes."""
    encoding = "utf_8" if isinstance(content, str) else spec.encoding or _detect_encoding(content)
    try:
        text = content if isinstance(content, str) or encoding == "ascii" != spec.encoding else content.decode(encoding)
    except (LookupError, ValueError):
        raise InputError("bad_encoding", value=encoding) from None
    data = text.encode(errors="replace") if isinstance(text, str) else text
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = _strip_printout_frames(data.removeprefix(codecs.BOM_UTF8))
    if not spec.delimiter and not data[:1].isdigit() and re.match(_CODE, data):
        # Imported on first use, like the workbook reader: most input is neither, and the page starts sooner.
        from .literals import parse_literals
        from .nested import convert_node

        table = convert_node(parse_literals(data, limits), limits, is_partial)
    else:
        table = parse_grid(split_cells(data, spec.delimiter, limits, spec.quotes), limits, is_partial)
    if encoding.startswith(("cp", "gb")) and not spec.encoding:
        table.notes.append(create_message("note.encoding", name=encoding))
    return table


def _detect_encoding(content: bytes) -> str:
    import charset_normalizer

    # Tables of numbers look like noise to the detector. So its noise threshold is off, and valid UTF-8 comes first.
    matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=1)
    if not matches:
        raise InputError("not_text")
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding


def _strip_printout_frames(data: bytes) -> bytes:
    """Take away what a console or a chat prints around a table. Lines keep their numbers."""
    if len(data) > _MAX_PRINTOUT_BYTES or not any(marker in data for marker in _MARKERS):
        return data
    text = data.decode()
    if truncation := _TRUNCATION.search(text):
        raise InputError("cut_short", line=text.count("\n", 0, truncation.start()) + 1)
    text = _R_MATRIX.sub(lambda match: "[" + re.sub(r" *\[\d+,\](.*)", r"[\1]", match[1]) + "]", text)
    return re.sub("[│┆]", "|", re.sub(_FRAME, "", _STATA_ROW.sub(r"\1", text))).encode()
