import { create } from 'zustand';

/** Something to tell the user that, unlike a trouble, outlasts a change of input. */
export interface Note {
  message: string;
  tone?: 'danger';
  /** Taking one dismisses the note. */
  actions?: readonly { label: string; run: () => void }[];
}

/** By topic: a topic's new note replaces its last. */
export const useNotes = create<Record<string, Note | undefined>>(() => ({}));

export function showNote(topic: string, note: Note | undefined): void {
  useNotes.setState({ [topic]: note });
}
