/* Tables as people and spreadsheets save them, and point clouds as scanners do. */
#include "compiler/assets/data/data.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static FxArena arena;

/* A line of "name=1,2" for each field, with a slash between parts; then any warning. */
static const char *describe(const FxRecords *records) {
    FxText text = fx_text(&arena);
    for (uint32_t i = 0; i < records->fields.count; i++) {
        const FxDataField *field = &records->fields.items[i];
        const bool is_whole = field->type >= FX_FIELD_INT && field->type <= FX_FIELD_CATEGORY;
        fx_text_print(&text, "%s%s=", i ? " " : "", field->name);
        for (uint32_t row = 0; row < records->count; row++)
            for (size_t k = 0; k < 4 && field->parts[k]; k++) {
                fx_text_print(&text, "%s", k ? "/" : row ? "," : "");
                if (is_whole)
                    fx_text_print(&text, "%c%d", "-ibt"[field->type],
                                  ((const int32_t *)field->parts[k])[row]);
                else
                    fx_text_print(&text, field->type == FX_FIELD_COLOR ? "%.3g" : "%.7g",
                                  (double)((const float *)field->parts[k])[row]);
            }
    }
    if (records->warning)
        fx_text_print(&text, " warning: %s", records->warning);
    return text.data;
}

static FxBytes bytes_of(const char *text) {
    return (FxBytes){text, strlen(text)};
}

static const char *table_with(FxTableOptions options, FxBytes content) {
    FxRecords records;
    FxError error;
    return fx_table_import(&arena, content, &options, &records, &error) == FX_OK
               ? describe(&records)
               : fx_format(&arena, "error: %s", error.message);
}

static const char *table(const char *text) {
    return table_with((FxTableOptions){0}, bytes_of(text));
}

static const char *cloud_with(FxCloudPlacing placing, const char *path, FxBytes content) {
    FxRecords records;
    FxError error;
    const FxTableOptions options = {0};
    return fx_cloud_import(&arena, path, content, &options, &placing, &records, &error) == FX_OK
               ? describe(&records)
               : fx_format(&arena, "error: %s", error.message);
}

static const char *cloud(const char *path, const char *text) {
    return cloud_with((FxCloudPlacing){0}, path, bytes_of(text));
}

static int failures;

static void compare(int line, const char *got, const char *wanted, bool is_part) {
    if (is_part ? strstr(got, wanted) != NULL : strcmp(got, wanted) == 0)
        return;
    print_error("line %d gives\n  %s\nand not\n  %s\n", line, got, wanted);
    failures++;
}

#define IS(got, wanted) compare(__LINE__, got, wanted, false)
#define HAS(got, wanted) compare(__LINE__, got, wanted, true)

static int finish(void **state) {
    (void)state;
    fx_arena_free(&arena);
    const int count = failures;
    failures = 0;
    return count;
}

#define CLEAN "name=t0,t1,t2 x=1.5,-3,0.25 people=700000,1280.5,52"

static void saved_tables_equal_a_clean_one(void **state) {
    (void)state;
    static const char *const texts[] = {
        "name,x,people\nOslo,1.5,700000\nBergen,-3,1280.5\nBodo,0.25,52\n",
        "name,x,people\rOslo,1.5,700000\rBergen,-3,1280.5\rBodo,0.25,52",
        "\xef\xbb\xbfName;X (m);People \r\nOslo;1,5;700000\r\nBergen;-3;1280,5\r\nBodo;0,25;52\r\n",
        "name\tx\tpeople\nOslo\t1,5\t700.000\nBergen\t-3\t1.280,5\nBodo\t,25\t52\n",
        "name;x;people\nOslo;1,5;700\u202f000\nBergen;\u22123;1\xc2\xa0"
        "280,50 \u20ac\nBodo;25 %;52\n",
        "name;x;people\nOslo;1.5;700'000\nBergen;(3);1'280.5\nBodo;25%;52\n",
        "name,x,people\nOslo,1.5,\"7,00,000\"\nBergen,-$3,\"$1,280.50\"\nBodo,2.5E-1,+52\n",
        "name,x,people\nOslo,\"1,5\",700000\nBergen,-3,\"1280,5\"\nBodo,\"0,25\",52\n",
        "sep=|\nname|x|people\nOslo|1.5|700000\nBergen|-3|1280.5\nBodo|0.25|52\n",
        "Towns, by size;;;;\n;;;;\nname;x;people;;\nOslo;1,5;700000;;\n;;;;\n\nBergen;-3;1280,5;;\n"
        "Bodo;0,25;52;;\n;;;;\n",
        "Report 7\nRows,3\nBy \"Ann\" and Bo\n\nname,x,people\nOslo,1.5,700000\nBergen,-3,1280.5\n"
        "Bodo,0.25,52\nTotal,,701332.5\n\nSource: a census\n",
        ",,,\n,Place,Place,Size\n,name,x,people\n,Oslo,1.5,700000\n,Bergen,-3,1280.5\n,Bodo,0.25,"
        "52",
        "\"name\", \"x\", \"people\"\n\"Os\r\nlo; \"\"1\"\"\", \"1.5\", 700000\nB;\xe9rgen, -3, "
        "1280.5\n"
        "# a remark\n7, 0.25, 52\n",
        "# name x people\nOslo   1.5 700000\nBergen -3  1280.5\nBodo   0.25\t52\n",
    };
    for (size_t i = 0; i < FX_COUNT_OF(texts); i++)
        compare((int)i, table(texts[i]), CLEAN, false);
    FxText wide = fx_text(&arena);
    fx_text_append(&wide, "\xff\xfe", 2);
    for (const char *at = texts[3]; *at; at++)
        fx_text_append(&wide, (const char[]){*at, 0}, 2);
    IS(table_with((FxTableOptions){0}, (FxBytes){wide.data, wide.size}), CLEAN);
    HAS(table_with((FxTableOptions){0}, (FxBytes){wide.data, wide.size - 1}), "cut short");
    HAS(table_with((FxTableOptions){0}, (FxBytes){wide.data + 2, wide.size - 2}), "marked UTF-16");
}

static void columns_get_names_and_types(void **state) {
    (void)state;
    IS(table("Top Speed [km/h],Gr\u00f6\u00dfe,Ho\u0308he,\u9ad8\u3055,in,2024,x,X,,x\n"
             "1,2,3,4,5,6,7,8,9,10\n"),
       "top_speed=1 grosse=2 hohe=3 column_d=4 in_=5 _2024=6 x=7 x_2=8 column_i=9 x_3=10");
    IS(table("1,2\n3,4\n"), "column_a=1,3 column_b=2,4");
    IS(table("1,5;2,5\n3,5;4,5\n"), "column_a=1.5,3.5 column_b=2.5,4.5");
    IS(table("Readings\n1,5;2,5\n3,5;4,5\n"), "column_a=1.5,3.5 column_b=2.5,4.5");
    IS(table("x\n1,5\n2\n"), "x=1.5,2");
    IS(table("2024\n\nx\n1,5\n2\n"), "x=1.5,2");
    IS(table("Results, 2024\nx\ty\n1\t2\n"), "x=1 y=2");
    IS(table("x,y\n1,5\n2,6\n"), "x=1,2 y=5,6");
    IS(table(",x\n0,7\n1,8\n"), "column_a=0,1 x=7,8");
    IS(table("kind,place\noak,hill\nelm,hill\n"), "kind=t0,t1 place=t0,t0");
    IS(table("x,kind,mass,on,tint\n1,oak,2 kg,TRUE,#ff8000\n2,,3 "
             "kg,false,#00000080\n3,oak,,,#ffffff"),
       "x=1,2,3 kind=t0,t-1,t0 mass=t0,t1,t-1 on=b1,b0,b0 tint=1/0.216/0/1,0/0/0/0.502,1/1/1/1");
    HAS(table("x,r,g,b\n1,255,128,0\n"), "color=1/0.216/0/1");
    IS(table("t,x\n1700000001,1\n1700000002,2\n"), "t=i1700000001,i1700000002 x=1,2");
    HAS(table("t,x\n1700000001.5,1\n1700000002,2\n"), "warning: floats change the values of `t`");
    const FxColumnPick picks[] = {{"y", "\u9ad8\u3055", 0}, {"x", NULL, 3}, {"z", "Depth", 0}};
    const FxBytes mixed = bytes_of("\u9ad8\u3055,code,b\n1,7,2\n3,A7,4\n");
    IS(table_with((FxTableOptions){.picks = picks, .pick_count = 2}, mixed), "y=1,3 x=2,4");
    HAS(table_with((FxTableOptions){.picks = picks, .pick_count = 3}, mixed),
        "no column \"Depth\" for `z`; its columns are 1 \"\u9ad8\u3055\", 2 \"code\", 3 \"b\"");
    IS(table_with((FxTableOptions){.knows_header = true, .header_row = 2},
                  bytes_of("a,b\n2019,2020\n1,2\n")),
       "_2019=1 _2020=2");
}

static void no_number_is_guessed(void **state) {
    (void)state;
    static const char doubt[] = "and nothing tells whether that mark parts thousands or decimals";
    HAS(table("x;y\n1,234;2\n"), "row 2, column A (x) holds \"1,234\", and nothing tells");
    HAS(table("x;y\n1.234;2\n"), doubt);
    HAS(table("x\ty\n1.234\t2\n"), doubt);
    HAS(table("x,y\n\"1,234\",2\n"), doubt);
    HAS(table("x;y;z\n1,234;2,5;2.5\n"), doubt);
    IS(table("x,y\n1.234,2\n"), "x=1.234 y=2");
    IS(table("x;y\n1,234;2,5\n"), "x=1.234 y=2.5");
    IS(table("x;y\n1.234;2,5\n"), "x=1234 y=2.5");
    IS(table("x;y\n1,234;2.5\n"), "x=1234 y=2.5");
    IS(table("x;y\n0,234;1,234\n"), "x=0.234 y=1.234");
    IS(table_with((FxTableOptions){.decimal = '.'}, bytes_of("x;y\n1,234;2\n")), "x=1234 y=2");
    IS(table_with((FxTableOptions){.decimal = ','}, bytes_of("x;y\n1,234;2\n")), "x=1.234 y=2");
    HAS(table("x;y\n1,5;1\n2,5;2\n3.5;3\n"), "row 4, column A (x) holds \"3.5\", but the column's");
    HAS(table("x,y\n1,2\n1,234,5\n"), "row 3, column C is past the last heading of row 1");
    HAS(table("x,y\n1,5,2,5\n3,5,4,5\n"), "a cell that holds a comma must be in quotes");
    HAS(table("x;y\n1;2\n1,23,4;2\n"), "holds \"1,23,4\", which is not a number");
    HAS(table("x,y\n1,2\n1e39,2\n"), "too large for a float");
}

static void bad_cells_are_named(void **state) {
    (void)state;
    IS(table("Title\r\n\r\nname,x,y\r\n\"two\r\nlines\",1,2\r\n\r\nc,3,4o\r\n"),
       "error: row 6, column C (y) holds \"4o\", which is not a number");
    HAS(table("sep=;\nx;y\n1;a\n2;3\n"), "row 2, column B (y) holds \"a\"");
    HAS(table("x,y,z\nabc,2,3\n4,5,6\n"), "row 2, column A (x) holds \"abc\"");
    HAS(table("x,y,z\nabc,def,3\n4,5,6\n7,8,9\n"), "row 2, column A (x) holds \"abc\"");
    HAS(table("abc,2\n4,5\n6,7\n"), "row 1, column A holds \"abc\"");
    HAS(table("name,v\na,lots\nb,2\n"), "row 2, column B (v) holds \"lots\"");
    HAS(table("x,y\n1,\n2,3\n"), "row 2, column B (y) is empty; put a number there");
    HAS(table("x,y\n#DIV/0!,1\n2,3\n"), "row 2, column A (x) holds \"#DIV/0!\"");
    HAS(table("name,x,y\na,1,2\nb"), "row 3, column B (x) is empty");
    HAS(table("x,y\n1,2\n3"), "if the file is not cut short");
    HAS(table("x,n\n1,\"a\n2,\"b\"\n"), "row 2, column B has a quote out of place");
    HAS(table("x,n\n1,a\n2,\"b"), "row 3, column B opens a quote that is never closed");
    HAS(table("x,y\n\n"), "no rows under its header");
    HAS(table("x;y\n1\xa0"
              "000;2\n3;4\n"),
        "holds \"1?000\" (the file is not saved as UTF-8)");
    HAS(table("PK\3\4"), "a workbook");
    IS(table_with((FxTableOptions){.fills_gaps = true, .gap = -1}, bytes_of("x,y\n1,\nn/a,3\n")),
       "x=1,-1 y=-1,3");
}

static void rows_are_not_lost_or_gained_silently(void **state) {
    (void)state;
    IS(table("x,y\nm,-\n1,2\n"),
       "x=1 y=2 warning: row 2 has no numbers, so it is left out as part of the header");
    IS(table("GDP;;\nCountry;2023;2024\nA;1,5;2\n"), "country=t0 _2023=1.5 _2024=2");
    IS(table("A,2023,2024\nB,1999,2000\n"), "column_a=t0,t1 column_b=2023,1999 column_c=2024,2000");
    IS(table("x;y\n1;1.200,5\n2;3,5\nSumme:;1.204\n"), "x=1,2 y=1200.5,3.5");
    HAS(table("n,x\nShell,1\nEsso,2\nTotal,9\n"), "row 4 is left out as totals");
    HAS(table("n,x\na,1\nb,2\nc,3\nd,4\nAll,10\n"), "row 6 looks like totals, but is read as data");
    HAS(table("n,x\na,1\nSubtotal,1\nc,3\n"), "row 3 looks like totals");
    HAS(table("n,x\na,1\n#b,?\nc,3\n"), "row 3, column B (x) holds");
    IS(table("x,y\n0,0\n1,2\n2,4\n3,6\n"), "x=0,1,2,3 y=0,2,4,6");
}

/* Against the C library. */
static void numbers_are_the_nearest_floats(void **state) {
    (void)state;
    enum {
        COUNT = 20000
    };
    FxText text = fx_text(&arena);
    float *wanted = FX_NEW(&arena, float, COUNT);
    fx_text_print(&text, "x,y\n");
    for (int i = 0; i < COUNT; i++) {
        const double number = sin(i * 1.7) * pow(10, i % 49 - 24);
        const char *word = fx_format(&arena, i % 3 ? "%.*e" : "%.*f", i % 23, number);
        wanted[i] = strtof(word, NULL);
        fx_text_print(&text, "%s,0.5\n", word);
    }
    FxRecords records;
    FxError error;
    const FxStatus status = fx_table_import(&arena, (FxBytes){text.data, text.size},
                                            &(FxTableOptions){0}, &records, &error);
    assert_int_equal(status, FX_OK);
    for (int i = 0; i < COUNT; i++)
        assert_true(((const float *)records.fields.items[0].parts[0])[i] == wanted[i]);
}

#define PLACES "position=1/2/3,4/5/-6.5"
#define NORMALS "normal=0/0.6/0.8,1/0/0"
#define COLORS "color=1/0.216/0/1,0/0/0.0144/1"

static void text_clouds_are_told_by_their_values(void **state) {
    (void)state;
    IS(cloud("a.xyz", "1 2 3\n4 5 -6.5\n"),
       "x=1,4 y=2,5 z=3,-6.5 " PLACES " color=1/1/1/1,1/1/1/1");
    HAS(cloud("a.xyz", "1 2 3 0.5\n4 5 -6.5 9\n"), "intensity=0.5,9 " PLACES);
    HAS(cloud("a.xyz", "Scan of 2 rooms\n1 2 3 255 128 0\n4 5 -6.5 0 0 32\n"), PLACES " " COLORS);
    HAS(cloud("a.txt", "1,2,3,65535,32896,0\n4,5,-6.5,0,0,8224\n"), PLACES " " COLORS);
    HAS(cloud("a.txt", "1 2 3 1 0,50196 0\n4 5 -6,5 0 0 0,12549\n"), PLACES " " COLORS);
    HAS(cloud("a.xyz", "1 2 3 0 0.6 0.8\n4 5 -6.5 1 0 0\n"), PLACES " " NORMALS " color=1/1/1/1");
    HAS(cloud("a.asc", "1 2 3 255 128 0 .5 0 .6 .8\n4 5 -6.5 0 0 32 .7 1 0 0\n"),
        PLACES " " NORMALS " " COLORS);
    HAS(cloud("a.asc", "1 2 3 -.8 0 .6 -.8\n"), "intensity=-0.8 nx=0 ");
    HAS(cloud("a.pts", "1\n1 2 3 -7 255 128 0\n1\n4 5 -6.5 9 0 0 32\n"), "intensity=-7,9 ");
    HAS(cloud("a.pts", "2\n1 2 3 7 255 128 0\n4 5 -6.5 9 0 0 32\n"), PLACES " " COLORS);
    HAS(cloud("a.txt", "1 2 3 7 255 128 0\n4 5 -6.5 9 0 0 32\n"), "column 4 is taken as an intens");
    HAS(cloud("a.txt",
              "//X Y Z R G B Nx Ny Nz\n2\n1 2 3 255 128 0 0 .6 .8\n4 5 -6.5 0 0 32 1 0 0\n"),
        PLACES " " NORMALS " " COLORS);
    HAS(cloud("a.csv", "id;Easting;Northing;Elevation\n7;1;2;3\n8;4;5;-6,5\n"), PLACES);
    HAS(cloud("a.xyz", "2\nwater\nO 1 2 3\nH 4 5 -6.5\n"), PLACES);
    HAS(cloud("a.csv", "id,lon,lat\n1,2,3\n"), "no columns of numbers for x and y");
    HAS(cloud("a.pts", "3\n1 2 3\n4 5 6\n"), "it has 2 of the 3 points");
    HAS(cloud("a.pts", "5000000\n1 2 3\n4 5 6\n"), "over 4194304 points");
    HAS(cloud("a.xyz", "1 2 3\n4 5 6\n7 8"), "row 3, column C is empty");
    HAS(cloud("a.xyz", "1 2 3\nnan nan nan\n4 5 -6.5\n"),
        PLACES " color=1/1/1/1,1/1/1/1 warning: 1");
    FxText unseen = fx_text(&arena);
    for (int i = 0; i < 1000; i++)
        fx_text_print(&unseen, "nan nan nan\n");
    fx_text_print(&unseen, "1 2 3\n4 5 -6.5\n");
    HAS(cloud("a.xyz", unseen.data), PLACES);
    HAS(cloud("a.las", "LASF"), "LAS or LAZ");
}

static void obj_gives_its_vertices(void **state) {
    (void)state;
    HAS(cloud("a.OBJ",
              "# x\r\nvn 0 .6 .8\r\n v 1 2 3 1 .50196 0\r\nvn 1 0 0\r\nv 4 5 -6.5 0 0 .12549"),
        PLACES " " NORMALS " " COLORS);
    HAS(cloud("a.obj", "v 1 2 3\nv 4 5 -6.5 1\nvn 1 0 0\nvn 0 3 4\nf 1//2 -1/1/-2 2//1\n"),
        PLACES " " NORMALS);
    HAS(cloud("a.obj", "v 1 2 3\nv 4 5 6 0 0 0\n"), "color=1/1/1/1,0/0/0/1");
    HAS(cloud("a.obj", "v 1 2 3\n\nv 4 5"), "line 3 has 2 numbers");
    HAS(cloud("a.obj", "v 1 2 3\nv 4 x 6"), "line 2 has \"x\"");
    HAS(cloud("a.obj", "v 1 2 3\nvn 1 0 0\nf 1//1 2//1 3//1"), "line 3 has \"2//1\"");
}

static void put(FxText *file, const char *format, const void *value, size_t size, double number) {
    if (strcmp(format, "ascii") == 0)
        fx_text_print(file, "%.9g ", number);
    for (size_t k = 0; *format == 'b' && k < size; k++)
        fx_text_append(file, (const char *)value + (strstr(format, "big") ? size - 1 - k : k), 1);
}

#define PUT(type, number) put(&file, format, &(type){(type)(number)}, sizeof(type), number)

/* An element before the vertices and one after, and a list among their properties. */
static FxBytes ply_of(const char *format) {
    FxText file = fx_text(&arena);
    fx_text_print(&file,
                  "ply\nformat %s 1.0\ncomment element vertex 9\nelement camera 1\n"
                  "property short k\nelement vertex 2\nproperty float x\nproperty double y\n"
                  "property float32 z\nproperty list uchar int seen\nproperty uchar red\n"
                  "property uchar green\nproperty uchar blue\nproperty short Scalar_Level\n"
                  "property char mark\nelement face 1\nproperty list uchar ushort corners\n"
                  "end_header\n",
                  format);
    const char *end = *format == 'a' ? "\n" : "";
    static const double rows[2][8] = {{1, 2, 3, 255, 128, 0, -300, -1},
                                      {4, 5, -6.5, 0, 0, 32, 300, 1}};
    PUT(int16_t, 10);
    for (size_t i = 0; i < 2; i++) {
        fx_text_print(&file, "%s", end);
        PUT(float, rows[i][0]);
        PUT(double, rows[i][1]);
        PUT(float, rows[i][2]);
        PUT(uint8_t, (double)i);
        if (i)
            PUT(int32_t, 77);
        for (size_t k = 3; k < 6; k++)
            PUT(uint8_t, rows[i][k]);
        PUT(int16_t, rows[i][6]);
        PUT(int8_t, rows[i][7]);
    }
    fx_text_print(&file, "%s", end);
    PUT(uint8_t, 1);
    PUT(uint16_t, 0);
    return (FxBytes){file.data, file.size};
}

#define PLY(properties, rows)                                             \
    "ply\r\nformat ascii 1.0\r\nelement vertex 1\r\nproperty float x\r\n" \
    "property float y\r\nproperty float z\r\n" properties "end_header\r\n" rows

static void ply_is_read_in_all_its_formats(void **state) {
    (void)state;
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    for (size_t i = 0; i < FX_COUNT_OF(formats); i++) {
        const FxBytes file = ply_of(formats[i]);
        IS(cloud_with((FxCloudPlacing){0}, "a.ply", file),
           "x=1,4 y=2,5 z=3,-6.5 red=i255,i0 green=i128,i0 blue=i0,i32 scalar_level=i-300,i300 "
           "mark=i-1,i1 " PLACES " " COLORS);
        for (size_t size = 0; size < file.size - (i ? 0 : strlen("1 0")); size++)
            HAS(cloud_with((FxCloudPlacing){0}, "a.ply", (FxBytes){file.data, size}), "error: ");
    }
    HAS(cloud("a.ply", PLY("property ushort r\nproperty ushort g\nproperty ushort b\n"
                           "property uchar a\n",
                           "1 2 3 65535 32896 0 51")),
        "color=1/0.216/0/0.2");
    HAS(cloud("a.ply", PLY("property uchar red\nproperty uchar green\nproperty uchar blue\n",
                           "1 2 3 1 0 0")),
        "color=0.000304/0/0/1");
    HAS(cloud("a.ply", PLY("property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n",
                           "1 2 3 0 9 -9")),
        "color=0.214/1/0/1");
    HAS(cloud("a.ply", PLY("property float heat\n", "1 2 3 nan")),
        "the first in `heat`, and are 0");
    HAS(cloud("a.ply", PLY("", "\n1 two 3")), "line 9 has \"two\" for `y`");
    HAS(cloud("a.ply", PLY("", "1 2 3\n4 5 6\n")), "warning: it goes on after");
    HAS(cloud("a.ply", PLY("property half w\n", "1 2 3 4")), "`w` is of no type");
    HAS(cloud("a.ply",
              "ply\nformat ascii 1.0\nelement vertex 4194305\nproperty float x\nend_header\n"),
        "over 4194304 points");
}

static void a_survey_keeps_its_detail(void **state) {
    (void)state;
    const FxBytes survey =
        bytes_of("500000.001 5400000.002 10 0 0 1\n500004.001 5400002.002 11 0 1 0\n");
    HAS(cloud_with((FxCloudPlacing){0}, "a.xyz", survey), "floats move its points by up to 0.002");
    HAS(cloud_with((FxCloudPlacing){.origin = {500000, 5400000, 0}}, "a.xyz", survey),
        "/0.002/10,4.001/2.002/11");
    const char *fitted = cloud_with(
        (FxCloudPlacing){.is_centered = true, .size = 8, .is_z_up = true}, "a.xyz", survey);
    HAS(fitted, "position=-4/-1/2,4/1/-2 normal=0/1/0,0/0/-1");
    assert_null(strstr(fitted, "warning"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(saved_tables_equal_a_clean_one, finish),
        cmocka_unit_test_teardown(columns_get_names_and_types, finish),
        cmocka_unit_test_teardown(no_number_is_guessed, finish),
        cmocka_unit_test_teardown(bad_cells_are_named, finish),
        cmocka_unit_test_teardown(rows_are_not_lost_or_gained_silently, finish),
        cmocka_unit_test_teardown(numbers_are_the_nearest_floats, finish),
        cmocka_unit_test_teardown(text_clouds_are_told_by_their_values, finish),
        cmocka_unit_test_teardown(obj_gives_its_vertices, finish),
        cmocka_unit_test_teardown(ply_is_read_in_all_its_formats, finish),
        cmocka_unit_test_teardown(a_survey_keeps_its_detail, finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
