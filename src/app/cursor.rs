//! The shapes of the mouse cursor.

/// Defines `CursorShape` with each shape's name in CSS, which winit understands too.
macro_rules! shapes {
    ($($(#[$attribute:meta])* $shape:ident $css:literal,)*) => {
        /// What the mouse cursor looks like over the window. The names are those of CSS.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum CursorShape {
            $($(#[$attribute])* #[doc = concat!("`cursor: ", $css, "`")] $shape,)*
        }

        impl CursorShape {
            pub(super) fn css_name(self) -> &'static str {
                match self {
                    $(Self::$shape => $css,)*
                }
            }
        }
    };
}

shapes! {
    #[default]
    Default "default",
    Hidden "none",
    ContextMenu "context-menu",
    Help "help",
    Pointer "pointer",
    Progress "progress",
    Wait "wait",
    Cell "cell",
    Crosshair "crosshair",
    Text "text",
    VerticalText "vertical-text",
    Alias "alias",
    Copy "copy",
    Move "move",
    NoDrop "no-drop",
    NotAllowed "not-allowed",
    Grab "grab",
    Grabbing "grabbing",
    EResize "e-resize",
    NResize "n-resize",
    NeResize "ne-resize",
    NwResize "nw-resize",
    SResize "s-resize",
    SeResize "se-resize",
    SwResize "sw-resize",
    WResize "w-resize",
    EwResize "ew-resize",
    NsResize "ns-resize",
    NeswResize "nesw-resize",
    NwseResize "nwse-resize",
    ColResize "col-resize",
    RowResize "row-resize",
    AllScroll "all-scroll",
    ZoomIn "zoom-in",
    ZoomOut "zoom-out",
}
