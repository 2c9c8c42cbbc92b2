// A scene's own data: tables and point clouds, as arrays of records.

/// A cell of a column of text. It is no number, so that "12 kg" is never taken for one.
record Category(
    index: int = -1, // which of the column's texts, from 0 in the order that they come; -1 if empty
)

private fn read_table(
    file: string,
    columns: record,
    const header: int | none,
    separator: string | none,
    decimal: enum,
    const missing: float | none,
    category: Category,
)

private fn read_cloud(
    file: string,
    columns: record,
    const header: int | none,
    separator: string | none,
    decimal: enum,
    const missing: float | none,
    category: Category,
    const size: float | none,
    up: enum,
    const origin: vec3 | .center,
)

/// A table from a CSV file, as an array of records with a field for each column.
///
/// The heading "Top Speed (km/h)" gives the field `top_speed`. Numbers are floats, TRUE and FALSE
/// are bools, #ff8000 is a colour, and other text is a Category. Columns for red, green and blue
/// also give a `color`. The separator, the decimal mark and the header are found from the file.
///
/// Any other argument picks a column by its heading or its number, and names its field, as in
/// `data("towns.csv", x: "Longitude", y: 3)`. Then no other column is read.
///
/// Example: points(data("table.csv"), size: 12)
fn data(
    file: string, // looked for beside the scene, and then in each -I folder
    const header: int | none = none in 0..1_000_000, // the row of the headings; 0 if there is none
    separator: string | none = none, // one character; " " is any run of spaces and tabs
    decimal: .auto | .point | .comma, // the mark before a number's fraction
    const missing: float | none = none, // what an empty cell or n/a stands for; else it is an error
    columns: fields,
) -> array {
    return read_table(file, columns, header, separator, decimal, missing, Category())
}

/// The points of a PLY, OBJ, XYZ, PTS or CSV file, as an array of records.
///
/// Each has a `position` and a linear `color`, a `normal` if the file gives one, and a field for
/// each of the file's properties or columns. Those are named and picked as in `data`.
///
/// The points are moved in double precision, so an `origin` or a `size` keeps all the detail of a
/// survey whose coordinates are in the millions.
///
/// Example: points(point_cloud("scan.ply", size: 200, up: .z), color: particle.color)
fn point_cloud(
    file: string, // looked for beside the scene, and then in each -I folder
    const size: float | none = none in 1e-20..1e20, // scales it so that its longest side is this
    up: .y | .z, // the file's axis that points up
    const origin: vec3 | .center | none = none, // its place that goes to 0; with `size`, .center
    const header: int | none = none in 0..1_000_000, // these four are for text, as in `data`
    separator: string | none = none,
    decimal: .auto | .point | .comma,
    const missing: float | none = none,
    columns: fields,
) -> array {
    let from = origin != none ? origin : size != none ? .center : vec3(0)
    return read_cloud(
        file,
        columns,
        header,
        separator,
        decimal,
        missing,
        Category(),
        size,
        up,
        from,
    )
}
