import { html } from "./dom";
import type { Point } from "./layout";

/** Shows a drawing that the user scrolls, drags and zooms. */
export class Viewport {
  readonly element = html("main", { className: "viewport" });
  private drawing?: SVGSVGElement;
  private size = { width: 1, height: 1 };
  private scale = 1;

  constructor() {
    const { element } = this;
    element.onpointermove = ({ buttons, movementX, movementY, pointerType }) => {
      if (buttons === 1 && pointerType === "mouse") element.scrollBy(-movementX, -movementY);
    };
    const onWheel = (event: WheelEvent): void => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 300));
    };
    element.addEventListener("wheel", onWheel, { passive: false });
  }

  /** Shrinks the drawing to fit only as far as its text stays legible, and puts centre in the middle. */
  show(drawing: SVGSVGElement, size: { width: number; height: number }, centre: Point): void {
    this.drawing = drawing;
    this.size = size;
    this.element.replaceChildren(drawing);
    this.place(Math.max(this.fitting(), 0.8), centre);
  }

  clear(): void {
    this.element.replaceChildren();
  }

  zoom(factor: number): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    const centre = { x: (scrollLeft + clientWidth / 2) / this.scale, y: (scrollTop + clientHeight / 2) / this.scale };
    this.place(Math.min(Math.max(this.scale * factor, this.fitting() / 2), 3), centre);
  }

  fit(): void {
    this.place(this.fitting(), { x: 0, y: 0 });
  }

  private fitting(): number {
    return Math.min(this.element.offsetWidth / this.size.width, (this.element.offsetHeight - 1) / this.size.height, 1);
  }

  private place(scale: number, centre: Point): void {
    this.scale = scale;
    this.drawing?.setAttribute("width", String(this.size.width * scale));
    this.drawing?.setAttribute("height", String(this.size.height * scale));
    this.element.scrollTo(centre.x * scale - this.element.clientWidth / 2, centre.y * scale - this.element.clientHeight / 2);
  }
}
