/** A chart as a file that stands alone. */

const PAINT_PROPERTIES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linejoin",
  "stroke-linecap",
];
const FONT_PROPERTIES = ["font-family", "font-size", "font-weight"];
const PADDING = 14;
const LINE_HEIGHT = 15;
/** Wide enough for most scripts at the caption's size. */
const CHARACTER_WIDTH = 6.5;
const PNG_SCALE = 3;

function createStandaloneSvg(chart: SVGSVGElement, caption: string[]): SVGSVGElement {
  const copy = chart.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("*");
  chart.querySelectorAll("*").forEach((original, index) => {
    const style = getComputedStyle(original);
    for (const name of original.tagName === "text" ? [...PAINT_PROPERTIES, ...FONT_PROPERTIES] : PAINT_PROPERTIES) {
      copies[index]?.setAttribute(name, style.getPropertyValue(name));
    }
  });
  const { width, height } = chart.viewBox.baseVal;
  const linePattern = new RegExp(`\\S.{0,${Math.floor(width / CHARACTER_WIDTH)}}(?=\\s|$)|\\S+`, "g");
  const lines = caption.flatMap((text) => text.match(linePattern) ?? []);
  lines.forEach((line, index) => {
    const text = copy.querySelector("text:not(.axis-name)")?.cloneNode() as SVGTextElement;
    const attributes = { x: 0, y: height + (index + 1.3) * LINE_HEIGHT, "text-anchor": "start", "font-size": 11 };
    for (const [name, value] of Object.entries(attributes)) text.setAttribute(name, String(value));
    text.textContent = line;
    copy.append(text);
  });
  const box = {
    x: -PADDING,
    y: -PADDING,
    width: width + 2 * PADDING,
    height: height + 2 * PADDING + (lines.length + 0.5) * LINE_HEIGHT,
  };
  const background = document.createElementNS(chart.namespaceURI, "rect");
  const fill = getComputedStyle(chart).backgroundColor;
  for (const [name, value] of Object.entries({ ...box, fill })) background.setAttribute(name, String(value));
  copy.prepend(background);
  copy.removeAttribute("style");
  copy.setAttribute("viewBox", Object.values(box).join(" "));
  copy.setAttribute("width", String(box.width));
  copy.setAttribute("height", String(box.height));
  return copy;
}

const serializeSvg = (chart: SVGSVGElement, caption: string[]) =>
  new XMLSerializer().serializeToString(createStandaloneSvg(chart, caption));

export const createSvgFile = async (chart: SVGSVGElement, caption: string[]) =>
  new Blob([serializeSvg(chart, caption)], { type: "image/svg+xml" });

export async function createPngFile(chart: SVGSVGElement, caption: string[]): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(serializeSvg(chart, caption))}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = image.width * PNG_SCALE;
  canvas.height = image.height * PNG_SCALE;
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(blob as Blob)));
}
