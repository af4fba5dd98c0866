// The types of game.js, which emscripten writes. The page_ calls are declared in page.h.
import { Network } from './network.js';

export interface FileSystem {
  isDir(mode: number): boolean;
  mkdirTree(path: string): void;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array;
  stat(path: string): { mode: number; mtime: Date };
  unlink(path: string): void;
  utime(path: string, readMs: number, writtenMs: number): void;
  writeFile(path: string, bytes: Uint8Array): void;
}

type Argument = string | number | boolean;

export interface Game {
  FS: FileSystem;
  SDL2?: { audioContext?: AudioContext };
  ccall(name: string, result: 'string', types: string[], values: Argument[]): string;
  ccall(name: string, result: null, types: string[], values: Argument[]): void;
  _page_frame(): number;
  _page_keep_up(hidden: boolean): void;
  _page_leave(): void;
  _page_note_finger(): void;
  _page_save(): void;
}

export default function createGame(settings: {
  canvas: HTMLCanvasElement;
  network: Network;
  askFullscreen(wanted: boolean): void;
  instantiateWasm(imports: WebAssembly.Imports, done: (made: WebAssembly.Instance) => void): object;
}): Promise<Game>;
