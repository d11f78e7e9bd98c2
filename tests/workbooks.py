"""Spreadsheet files, made in memory."""

import io

import numpy as np
import openpyxl
import pandas as pd
import xlwt

ROWS = [("p", "y"), (0.9, True), (0.2, False), (0.7, True), (0.4, False)]


def save_workbook(book):
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def create_workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def create_xlsx(**sheets):
    return save_workbook(create_workbook(**(sheets or {"data": ROWS})))


def create_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for (row, column), value in np.ndenumerate(np.array(ROWS, dtype=object)):
        sheet.write(row + 2, column + 1, value)
    return save_workbook(book)


def create_ods():
    output = io.BytesIO()
    pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(output, engine="odf")
    return output.getvalue()
