//! What the tables and their columns mean, going by their names.

use super::header::{Element, Property, Scalar};

#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Vertices,
    Faces,
    Strips,
    Edges,
    Other,
}

/// What a column means. For a column of single numbers, this is also its index in a [`Row`].
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    X,
    Y,
    Z,
    NormalX,
    NormalY,
    NormalZ,
    Red,
    Green,
    Blue,
    Alpha,
    U,
    V,
    Texture,
    /// The two ends of an edge.
    From,
    To,
    Corners,
    CornerUvs,
    Other,
}

/// The single numbers of one row.
pub type Row = [f64; Column::Other as usize + 1];

impl Column {
    pub fn of(property: &Property, table: Table) -> Self {
        match (&*property.name, property.list.is_some(), table) {
            ("vertex_indices" | "vertex_index", true, Table::Faces | Table::Strips) => {
                Self::Corners
            }
            ("texcoord", true, Table::Faces) => Self::CornerUvs,
            (_, true, _) => Self::Other,
            (name, false, _) => match name {
                "x" => Self::X,
                "y" => Self::Y,
                "z" => Self::Z,
                "nx" | "normal_x" => Self::NormalX,
                "ny" | "normal_y" => Self::NormalY,
                "nz" | "normal_z" => Self::NormalZ,
                // Gaussian splats keep their base colour in `f_dc`.
                "red" | "r" | "diffuse_red" | "f_dc_0" => Self::Red,
                "green" | "g" | "diffuse_green" | "f_dc_1" => Self::Green,
                "blue" | "b" | "diffuse_blue" | "f_dc_2" => Self::Blue,
                "alpha" | "diffuse_alpha" => Self::Alpha,
                "s" | "u" | "texture_u" | "texture_s" => Self::U,
                "t" | "v" | "texture_v" | "texture_t" => Self::V,
                "texnumber" => Self::Texture,
                "vertex1" => Self::From,
                "vertex2" => Self::To,
                _ => Self::Other,
            },
        }
    }
}

/// How to read one column.
#[derive(Clone, Copy)]
pub struct Field {
    pub column: Column,
    pub scalar: Scalar,
    /// For a list, the type of its length.
    pub list: Option<Scalar>,
}

/// How to read the rows of one table.
pub struct Layout {
    pub table: Table,
    pub fields: Vec<Field>,
    pub has_normals: bool,
    pub has_colors: bool,
    pub has_uvs: bool,
    pub has_texture: bool,
}

impl Layout {
    pub fn of(element: &Element) -> Result<Self, String> {
        use Column::*;
        let table = match &*element.name {
            "vertex" | "vertices" => Table::Vertices,
            "face" | "faces" => Table::Faces,
            "tristrips" => Table::Strips,
            "edge" => Table::Edges,
            _ => Table::Other,
        };
        let field = |property: &Property| Field {
            column: Column::of(property, table),
            scalar: property.scalar,
            list: property.list,
        };
        let fields: Vec<_> = element.properties.iter().map(field).collect();
        let count = |wanted: Column| fields.iter().filter(|field| field.column == wanted).count();
        let has = |wanted: &[Column]| wanted.iter().all(|&column| count(column) > 0);
        let table = match table {
            Table::Vertices if !has(&[X, Y]) => {
                return Err("the vertices have no properties `x`, `y` and `z`".into());
            }
            Table::Faces | Table::Strips if count(Corners) != 1 => {
                return Err("the faces need one list property `vertex_indices`".into());
            }
            Table::Edges if !has(&[From, To]) => Table::Other,
            table => table,
        };
        Ok(Self {
            table,
            has_normals: has(&[NormalX, NormalY, NormalZ]),
            has_colors: has(&[Red, Green, Blue]) && matches!(table, Table::Vertices | Table::Faces),
            has_uvs: has(&[U, V]),
            has_texture: has(&[Texture]),
            fields,
        })
    }
}
