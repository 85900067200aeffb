// Files come in by being dropped on the page, or through its two buttons.
import { part } from "./page.js";

type Take = (files: File[]) => void;

function accept(button: string, picker: string, zone: string, take: Take): void {
  const input = part<HTMLInputElement>(picker);
  part(button).onclick = () => input.click();
  input.onchange = () => {
    take([...input.files!]);
    input.value = "";
  };
  part(zone).ondrop = ({ dataTransfer }) => take([...dataTransfer!.files]);
}

export function acceptFiles(takeModel: Take, takeClips: Take): void {
  const zones = part("drop");
  accept("pick-model", "model-files", "drop-model", takeModel);
  accept("pick-clips", "clip-files", "drop-clips", takeClips);
  const showZones = ({ dataTransfer }: DragEvent) => {
    if (dataTransfer?.types.includes("Files")) zones.hidden = false;
  };
  const frame = part<HTMLIFrameElement>("lens");
  const listenInFrame = () => frame.contentWindow!.addEventListener("dragenter", showZones);
  frame.addEventListener("load", listenInFrame);
  listenInFrame();
  addEventListener("dragenter", showZones);
  zones.ondragover = (event) => event.preventDefault();
  zones.ondragleave = ({ relatedTarget }) => (zones.hidden = !relatedTarget);
  zones.ondrop = (event) => {
    event.preventDefault();
    zones.hidden = true;
  };
}
