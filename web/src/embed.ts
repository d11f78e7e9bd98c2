/** For the host page: keeps each scorelib frame as tall as its content. */

const listFrames = () => Array.from(document.querySelectorAll<HTMLIFrameElement>("iframe[data-scorelib]"));

addEventListener("message", ({ data, source }) => {
  const frame = listFrames().find((candidate) => candidate.contentWindow === source);
  if (frame && Number.isFinite(data?.scorelibHeight)) frame.style.height = `${Math.min(data.scorelibHeight, 4000)}px`;
});

// Frames that loaded before this script have already sent their height.
for (const frame of listFrames()) frame.contentWindow?.postMessage("scorelibHeight", "*");

export {};
