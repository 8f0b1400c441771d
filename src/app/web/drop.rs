//! Files and folders that the user drops on the canvas, or picks.

use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{Array, Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DragEvent, Event, EventTarget, File, FileList, FileSystemEntry};

use super::canvas::Canvas;
use super::listen::{Listeners, prevent_default, property};
use crate::app::folder_limit;
use crate::app::shared::Shared;
use crate::platform::keep_dropped;

pub(super) fn listen(listeners: &mut Listeners, canvas: &EventTarget) {
    listeners.add(canvas, "dragover", prevent_default);
    listeners.add(canvas, "drop", on_drop);
}

/// Gives the program what an `<input type="file">` holds.
pub(super) fn deliver_picked(list: &FileList, shared: &Shared) {
    let mut files = Vec::new();
    for file in (0..list.length()).filter_map(|index| list.get(index)) {
        if folder_limit::is_passed(files.len() + 1) {
            break;
        }
        let in_folder = property(&file, "webkitRelativePath").as_string().unwrap_or_default();
        if in_folder.is_empty() {
            files.push((file.name(), file));
        } else if !in_folder.contains("/.") {
            files.push((in_folder, file));
        }
    }
    // As in a dropped folder, the files nearest to the top come first.
    files.sort_by_key(|(path, _)| path.matches('/').count());
    deliver(files, shared);
}

fn deliver(files: Vec<(String, File)>, shared: &Shared) {
    for path in keep_dropped(files) {
        shared.record().drop_file(path);
    }
}

fn on_drop(event: &Event, _: &Canvas, shared: &Rc<Shared>) {
    event.prevent_default();
    let Some(transfer) = event.unchecked_ref::<DragEvent>().data_transfer() else { return };
    // The items can be read only during the event, but the entries of folders stay valid.
    let items = transfer.items();
    let mut files = Vec::new();
    let mut folders = VecDeque::new();
    for item in (0..items.length()).filter_map(|index| items.get(index)) {
        if let Ok(Some(entry)) = item.webkit_get_as_entry()
            && entry.is_directory()
        {
            folders.push_back(entry);
        } else if let Ok(Some(file)) = item.get_as_file() {
            files.push((file.name(), file));
        }
    }
    let receiver = shared.clone();
    shared.spawn(async move {
        list_folders(folders, &mut files).await;
        deliver(files, &receiver);
    });
}

/// Adds the files in `folders` and below them, breadth first. Hidden names are left out.
async fn list_folders(mut folders: VecDeque<FileSystemEntry>, files: &mut Vec<(String, File)>) {
    let mut count = 0;
    while let Some(folder) = folders.pop_front() {
        let reader = folder.unchecked_into::<web_sys::FileSystemDirectoryEntry>().create_reader();
        // Each call gives some of the entries, and an empty list ends them.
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
                count += 1;
                if folder_limit::is_passed(count) {
                    return;
                }
                if entry.is_directory() {
                    folders.push_back(entry);
                } else if let Ok(file) = call_with_callbacks(&entry, "file").await {
                    let path = entry.full_path().trim_start_matches('/').into();
                    files.push((path, file.unchecked_into()));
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
