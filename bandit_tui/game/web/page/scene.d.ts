// What Python sends. `model/scene.py` explains each part, and a test holds the two files together.

export type Action = Record<string, unknown>;
export type Line = Span[];
export type Cell = Line | Button;
export type Part =
  | Prose
  | StakeRow
  | MachineRow
  | Grid
  | Plot
  | Fold
  | Section
  | Questionnaire
  | ChoiceList
  | Shareable
  | FilePicker
  | Slider;

export interface Span {
  text: string;
  style: string;
}
export interface Button {
  label: string;
  action: Action;
  is_main: boolean;
  shortcut: string;
  question: string;
}
export interface Prose {
  kind: "Prose";
  paragraphs: Line[];
}
export interface Chip {
  text: string;
  state: string;
}
export interface StakeRow {
  kind: "StakeRow";
  label: string;
  chips: Chip[];
}
export interface Belief {
  heights: number[];
  low: number;
  high: number;
  words: string;
  scale: string[];
}
export interface MachineFace {
  number: number;
  reels: string;
  record: string;
  outcome: string;
  coins: boolean[];
  truth: string;
  spin: string;
  is_win: boolean;
  belief: Belief | null;
  outcomes: string[];
  action: Action | null;
}
export interface Pin {
  head: number | null;
  foot: number | null;
  bar: number;
  average: string;
  index: string;
  pulls: string;
  pick: string;
}
export interface PlayerPins {
  side: string;
  name: string;
  pins: Pin[];
}
export interface TrueMean {
  height: number;
  mean: string;
  gap: string;
}
export interface Comparison {
  players: PlayerPins[];
  true_means: TrueMean[];
  ticks: Tick[];
  level: number | null;
  points_up: boolean;
}
export interface Labels {
  average: string;
  index: string;
  pulls: string;
  true_mean: string;
  axis: string[];
  level: string[];
}
export interface PinBoard {
  comparison: Comparison;
  labels: Labels;
  legend: Record<string, string>;
  values: string;
  coin: string;
  reasons: Line[];
  welcome: Line[];
}
export interface MachineRow {
  kind: "MachineRow";
  question: Line;
  faces: MachineFace[];
  button: Button | null;
  pins: PinBoard | null;
}
export interface Grid {
  kind: "Grid";
  caption: Line;
  headings: string[];
  rows: Cell[][];
}
export interface Tick {
  at: number;
  label: string;
}
export interface Trace {
  label: string;
  style: string;
  stroke: string;
  points: number[][];
}
export interface Lane {
  name: string;
  cells: Line;
}
export interface Plot {
  kind: "Plot";
  title: string;
  gloss: string;
  x_label: string;
  x_ticks: Tick[];
  y_ticks: Tick[];
  traces: Trace[];
  marks: number[];
  lanes: Lane[];
  zoom: number;
}
export interface Fold {
  kind: "Fold";
  summary: Line;
  parts: Part[];
}
export interface Section {
  kind: "Section";
  heading: string;
  parts: Part[];
}
export interface TextField {
  name: string;
  label: string;
  longest: number;
  is_numeric: boolean;
  value: string;
}
export interface Questionnaire {
  kind: "Questionnaire";
  fields: TextField[];
  button: Button;
}
export interface Choice {
  button: Button;
  about: Line;
  beside: Button | null;
}
export interface ChoiceList {
  kind: "ChoiceList";
  choices: Choice[];
}
export interface Shareable {
  kind: "Shareable";
  label: string;
  text: string;
}
export interface FilePicker {
  kind: "FilePicker";
  label: string;
  about: string;
  action: Action;
  most_bytes: number;
  too_large: string;
}
export interface Slider {
  kind: "Slider";
  label: string;
  at: number;
  most: number;
  action: Action;
}
export interface Scene {
  key: string;
  title: string;
  player: string;
  menu: Button | null;
  status: Line;
  progress: number | null;
  parts: Part[];
  panels: Part[];
  buttons: Button[];
  alert: string;
  announcement: string;
  guards_taps: boolean;
  lead_up: Scene[];
  trail: Action[];
  link: string | null;
  version: string;
}

/** The page's only way to the game's model. */
export interface Connection {
  /** Sends an action, and gives the scene after it. It keeps trying until it has an answer. */
  act(action: Action): Promise<Scene>;
  /**
   * Calls `show` with the first scene and with any that comes unasked, and `say` with the state of the connection.
   * If the game cannot start, it fails with the cause in a player's words.
   */
  watch(show: (scene: Scene) => void, say: (words: string) => void): Promise<void>;
  /** What to say while an action is unanswered. */
  waitingWords: string;
  /** What a form's fields hold at first, by their names. */
  prefilled: URLSearchParams;
}
