/** gzip and base64, by the browser's own means. */

export const decompressGzip = (blob: Blob) => blob.stream().pipeThrough(new DecompressionStream("gzip"));
export const compressGzip = (blob: Blob) =>
  new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).blob();

export function toBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob.slice(0, blob.size, "application/octet-stream"));
  });
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}
