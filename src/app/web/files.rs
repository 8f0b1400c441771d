//! Files and folders that the user drops on the canvas, or picks.

use std::rc::Rc;

use js_sys::{Array, Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DragEvent, Event, EventTarget, FileList, FileSystemDirectoryEntry, FileSystemEntry};

use super::canvas::Canvas;
use super::listeners::{Listeners, prevent_default, property};
use crate::app::folder_limit::EntryCounter;
use crate::app::shared::Shared;
use crate::platform::{DroppedFile, register_drop};

pub(super) fn listen(listeners: &mut Listeners, canvas: &EventTarget) {
    // An element accepts a drop only if it cancels `dragover`.
    listeners.add(canvas, "dragover", prevent_default);
    listeners.add(canvas, "drop", on_drop);
}

/// Gives the program the files of an `<input type="file">`.
pub(super) fn deliver_picked(list: &FileList, shared: &Shared) {
    let mut files = Vec::new();
    let mut counter = EntryCounter::default();
    for file in (0..list.length()).filter_map(|index| list.get(index)) {
        // Only the files of a picked folder have this path.
        let path = property(&file, "webkitRelativePath").as_string().unwrap_or_default();
        let is_hidden = path.contains("/.");
        if is_hidden {
            continue;
        }
        if !counter.try_add() {
            break;
        }
        let path = if path.is_empty() { file.name() } else { path };
        files.push(DroppedFile::new(path, file));
    }
    // As in a dropped folder, the shallowest files come first.
    files.sort_by_key(DroppedFile::depth);
    deliver(files, shared);
}

fn deliver(files: Vec<DroppedFile>, shared: &Shared) {
    for path in register_drop(files) {
        shared.record_input().drop_file(path);
    }
}

fn on_drop(event: &Event, _: &Canvas, shared: &Rc<Shared>) {
    event.prevent_default();
    let Some(transfer) = event.unchecked_ref::<DragEvent>().data_transfer() else { return };
    // The items can be read only during the event, but the entries of folders stay valid.
    let items = transfer.items();
    let mut files = Vec::new();
    let folders = Array::new();
    for item in (0..items.length()).filter_map(|index| items.get(index)) {
        if let Ok(Some(entry)) = item.webkit_get_as_entry()
            && entry.is_directory()
        {
            folders.push(&entry);
        } else if let Ok(Some(file)) = item.get_as_file() {
            files.push(DroppedFile::new(file.name(), file));
        }
    }
    let receiver = shared.clone();
    shared.spawn(async move {
        list_folders(&folders, &mut files).await;
        deliver(files, &receiver);
    });
}

/// Adds the files in the queue of `folders` and below them, breadth first. Names that start with a
/// dot are left out.
async fn list_folders(folders: &Array, files: &mut Vec<DroppedFile>) {
    let mut counter = EntryCounter::default();
    while folders.length() > 0 {
        let reader = folders.shift().unchecked_into::<FileSystemDirectoryEntry>().create_reader();
        // Each call gives some of the entries, and an empty list means that there are no more.
        while let Ok(entries) = call_with_callbacks(&reader, "readEntries").await {
            let entries: Array = entries.unchecked_into();
            if entries.length() == 0 {
                break;
            }
            for index in 0..entries.length() {
                let entry: FileSystemEntry = entries.get(index).unchecked_into();
                if entry.name().starts_with('.') {
                    continue;
                }
                if !counter.try_add() {
                    return;
                }
                if entry.is_directory() {
                    folders.push(&entry);
                } else if let Ok(file) = call_with_callbacks(&entry, "file").await {
                    let full_path = entry.full_path();
                    let path = full_path.strip_prefix('/').unwrap_or(&full_path);
                    files.push(DroppedFile::new(path.into(), file.unchecked_into()));
                }
            }
        }
    }
}

/// Calls a method that takes one callback for success and one for failure.
fn call_with_callbacks(object: &JsValue, method: &str) -> JsFuture {
    let method: Function = property(object, method).unchecked_into();
    JsFuture::from(Promise::new(&mut |resolve, reject| {
        if let Err(thrown) = method.call2(object, &resolve, &reject) {
            _ = reject.call1(&JsValue::NULL, &thrown);
        }
    }))
}
