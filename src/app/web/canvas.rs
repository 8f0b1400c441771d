//! The canvas element: CSS decides its size, and its pixels follow.

use std::cell::{Cell, RefCell};

use glam::{Vec2, vec2};
use wasm_bindgen::JsCast;
use web_sys::{CssStyleDeclaration, Document, HtmlCanvasElement, HtmlElement};

use crate::app::config::Config;
use crate::app::window_state::WindowState;
use crate::error::{Error, Result, fail};
use crate::gpu::Context;
use crate::platform::{dom_error, page};

const FILL_THE_PAGE: &str = "position:fixed;left:0;top:0;width:100%;height:100%;outline:none";

pub(in crate::app) struct Canvas {
    pub element: HtmlCanvasElement,
    /// Whether the canvas was made here, and is not one of the page's own.
    pub fills_page: bool,
    pub window: web_sys::Window,
    pub document: Document,
    /// Whether this is a Mac, iPhone or iPad, where shortcuts use Command and not Control.
    pub is_apple: bool,
    /// The element that receives key events: the canvas, or a hidden field during text input.
    pub keyboard_target: RefCell<HtmlElement>,
    /// Whether the focus is moving between those two, which does not count as losing it.
    pub is_moving_focus: Cell<bool>,
    /// Whether the program is waiting for a pointer lock, which is tried again at the next click.
    pub lock_pending: Cell<bool>,
    /// The computed style, which the browser keeps up to date.
    computed: CssStyleDeclaration,
    transparent: bool,
}

impl Canvas {
    pub fn new(config: &Config) -> Result<Self> {
        let (window, document) = page()?;
        let element = match &config.canvas {
            Some(id) => find_canvas(&document, id)?,
            None => create_full_page_canvas(&document, &config.title)?,
        };
        let Ok(Some(computed)) = window.get_computed_style(&element) else {
            fail!(Context, "The canvas has no style: is its frame hidden?");
        };
        let platform = window.navigator().platform().unwrap_or_default();
        let canvas = Self {
            keyboard_target: RefCell::new(element.clone().into()),
            is_moving_focus: Cell::new(false),
            lock_pending: Cell::new(false),
            is_apple: platform.starts_with("Mac") || platform.starts_with("iP"),
            element,
            document,
            fills_page: config.canvas.is_none(),
            window,
            computed,
            transparent: config.transparent,
        };
        canvas.pin_intrinsic_size(config.size);
        // The page's own style may leave some gestures to the browser, such as `pan-y`.
        if canvas.computed("touch-action") == "auto" {
            canvas.set_style("touch-action", "none");
        }
        if !canvas.element.has_attribute("tabindex") {
            canvas.element.set_tab_index(0);
        }
        if canvas.fills_page {
            canvas.focus();
        }
        Ok(canvas)
    }

    /// Takes the keyboard focus, without scrolling the page.
    pub fn focus(&self) {
        let options = web_sys::FocusOptions::new();
        options.set_prevent_scroll(true);
        // The page's own listeners run during the call, so the cell must not stay borrowed.
        let target = self.keyboard_target.borrow().clone();
        self.is_moving_focus.set(true);
        _ = target.focus_with_options(&options);
        self.is_moving_focus.set(false);
    }

    /// Makes the layout independent of the canvas's number of pixels.
    ///
    /// A canvas with no CSS size is laid out by that number. We set that number to the layout's
    /// size times the pixel ratio, so with a ratio above 1 the canvas would grow without end.
    fn pin_intrinsic_size(&self, default_size: (u32, u32)) {
        let element = &self.element;
        let (width, height) = if element.has_attribute("width") || element.has_attribute("height") {
            (element.width(), element.height())
        } else {
            default_size
        };
        if self.computed("aspect-ratio").starts_with("auto") {
            self.set_style("aspect-ratio", &format!("auto {width} / {height}"));
        }
        self.set_style("contain", "size");
        self.set_style("contain-intrinsic-size", &format!("{width}px {height}px"));
    }

    pub fn set_css_size(&self, (width, height): (u32, u32)) {
        self.set_style("width", &format!("{width}px"));
        self.set_style("height", &format!("{height}px"));
    }

    /// The state according to the page's layout. It has no area if the canvas is not displayed.
    pub fn state(&self) -> WindowState {
        let scale = self.window.device_pixel_ratio();
        let size = self.css_size().map(|length| (length * scale).round() as u32).into();
        WindowState { size, scale, hidden: false }
    }

    /// The position of the picture's top left corner in the browser's window, in CSS pixels.
    pub fn corner(&self) -> Vec2 {
        let bounds = self.element.get_bounding_client_rect();
        vec2(bounds.left() as f32, bounds.top() as f32) + self.inset()
    }

    /// Converts a position in the browser's window to one from the picture's top left corner.
    ///
    /// An event's `offsetX` cannot be used, because it includes the border in WebKit alone.
    pub fn to_picture(&self, position: Vec2) -> Vec2 {
        let bounds = self.element.get_bounding_client_rect();
        let from_edge = position - vec2(bounds.left() as f32, bounds.top() as f32);
        // A CSS transform may show the canvas at another size than that of its layout.
        let shown = vec2(bounds.width() as f32, bounds.height() as f32).round().max(Vec2::ONE);
        let layout = vec2(self.element.offset_width() as f32, self.element.offset_height() as f32);
        from_edge * (layout / shown) - self.inset()
    }

    /// The border and padding at the left and the top.
    fn inset(&self) -> Vec2 {
        vec2(self.edge_width("left") as f32, self.edge_width("top") as f32)
    }

    /// The size of the content box, in CSS pixels.
    fn css_size(&self) -> [f64; 2] {
        if self.element.client_width() == 0 {
            return [0.0; 2];
        }
        let mut width = self.css_pixels("width");
        let mut height = self.css_pixels("height");
        if self.computed("box-sizing") == "border-box" {
            width -= self.edge_width("left") + self.edge_width("right");
            height -= self.edge_width("top") + self.edge_width("bottom");
        }
        [width, height]
    }

    /// The padding and border on one side.
    fn edge_width(&self, side: &str) -> f64 {
        let padding = self.css_pixels(&format!("padding-{side}"));
        let border = self.css_pixels(&format!("border-{side}-width"));
        padding + border
    }

    /// Copies the screen of `gl` to the canvas, which gets `size` pixels.
    pub fn present(&self, gl: &Context, size: (u32, u32)) -> Result<()> {
        // Setting a size clears the canvas, so it waits until there is a picture to show.
        if (self.element.width(), self.element.height()) != size {
            self.element.set_width(size.0);
            self.element.set_height(size.1);
        }
        // Past its limits a browser gives a smaller buffer than the canvas asks for.
        let (width, height) = self.buffer_size().unwrap_or(size);
        gl.present(width, height, self.transparent)
    }

    fn buffer_size(&self) -> Option<(u32, u32)> {
        let Ok(Some(webgl)) = self.element.get_context("webgl2") else { return None };
        let webgl: web_sys::WebGl2RenderingContext = webgl.unchecked_into();
        let width = webgl.drawing_buffer_width();
        let height = webgl.drawing_buffer_height();
        (width > 0 && height > 0).then_some((width as u32, height as u32))
    }

    fn css_pixels(&self, property: &str) -> f64 {
        // This uses the browser's parser, because Rust's would add large tables to the download.
        js_sys::parse_float(&self.computed(property))
    }

    fn computed(&self, property: &str) -> String {
        self.computed.get_property_value(property).unwrap_or_default()
    }

    pub fn set_style(&self, property: &str, value: &str) {
        // This fails only on a read-only style, which an element's own is not.
        _ = self.element.style().set_property(property, value);
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        if self.fills_page {
            self.element.remove();
        }
    }
}

fn find_canvas(document: &Document, id: &str) -> Result<HtmlCanvasElement> {
    let Some(element) = document.get_element_by_id(id) else {
        fail!(
            Context,
            "The page has no element with the id `{id}`. Add <canvas id=\"{id}\"></canvas>, \
             or leave Config::canvas unset to fill the page."
        );
    };
    element.dyn_into().map_err(|other| {
        let tag = other.local_name();
        Error::Context(format!("The element `{id}` is a <{tag}>, not a <canvas>"))
    })
}

fn create_full_page_canvas(document: &Document, title: &str) -> Result<HtmlCanvasElement> {
    let Some(body) = document.body() else {
        fail!(Context, "The page has no <body> yet; start from <script type=\"module\">");
    };
    let element = document.create_element("canvas").map_err(dom_error)?;
    let element: HtmlCanvasElement = element.unchecked_into();
    element.style().set_css_text(FILL_THE_PAGE);
    // It comes first in the body, so that the page's own positioned elements lie over it.
    body.prepend_with_node_1(&element).map_err(dom_error)?;
    document.set_title(title);
    Ok(element)
}
