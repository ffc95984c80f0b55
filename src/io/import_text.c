// Reads voxels from rows of text, as Karst, spreadsheets, scripts and other editors save them.
#include "io/import_text.h"

#include "base/error.h"
#include "base/utf8.h"
#include "io/import_runs.h"
#include "io/imports.h"
#include "io/loading.h"

#include <iconv.h>

#define UNCOLORED KARST_RGB(160, 160, 160)

enum { PROGRESS_ROWS = 1 << 14, QUOTED_BYTES = 40, MAX_BLOCKS = 1 << 20 };

static bool is_utf16(const uint8_t *bytes, size_t size) {
    return size >= 2 && (load_u16(bytes) == 0xFEFF || load_u16(bytes) == 0xFFFE);
}

/// Converts as much as is valid and fits in the capacity of `utf8`, and gives how many bytes that used.
static size_t convert_utf16(const uint8_t *bytes, size_t size, byte_array *utf8) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return 0;
    char *in = (char *)bytes, *out = (char *)utf8->items;
    size_t in_left = size, out_left = utf8->capacity;
    (void)iconv(converter, &in, &in_left, &out, &out_left);
    (void)iconv_close(converter);
    utf8->count = utf8->capacity - out_left;
    return size - in_left;
}

/// Without a byte-order mark, or the character that ends a file on DOS.
static text_span text_of(const uint8_t *bytes, size_t size) {
    const size_t mark = has_signature(bytes, size, (signature)UTF8_MARK_SIGNATURE) ? 3 : 0;
    if (size > mark && bytes[size - 1] == 0x1A) size--;
    return (text_span){(const char *)bytes + mark, (const char *)bytes + size};
}

bool kst_is_voxel_text(const uint8_t *bytes, size_t size) {
    uint8_t start[1 << 14];
    byte_array sample = {start, 0, sizeof start};
    text_layout layout;
    if (!is_utf16(bytes, size)) return size > 0 && kst_text_find_layout(text_of(bytes, size), &layout);
    (void)convert_utf16(bytes, size, &sample);
    return kst_text_find_layout(text_of(sample.items, sample.count), &layout);
}

/// The first place where something was seen, if `line` is set.
typedef struct sighting {
    size_t line;
    int column;
    text_span text;
} sighting;

typedef struct text_reader {
    run_list *list;
    text_layout layout;
    text_row row;
    sighting plain, ambiguous; ///< Coordinates such as 5, and such as 1,000.
    sighting uncolored, recolored, misencoded;
    uint32_t channel_bits; ///< Of all the red, green and blue cells.
} text_reader;

static void sight(const text_reader *reader, sighting *first, int column) {
    if (!first->line) *first = (sighting){reader->row.line, column, cell_text(&reader->row, column)};
}

static karst_status fail_at(sighting cell, karst_status status, const char *complaint) {
    const size_t length = span_length(cell.text);
    if (length == 0)
        return FAIL(status, "line %zu, column %d: an empty cell %s", cell.line, cell.column + 1, complaint);
    size_t shown = MIN(length, (size_t)QUOTED_BYTES);
    while (shown > 0 && shown < length && (cell.text.start[shown] & 0xC0) == 0x80) shown--;
    return FAIL(status, "line %zu, column %d: \"%.*s%s\" %s", cell.line, cell.column + 1, (int)shown, cell.text.start,
                shown < length ? "..." : "", complaint);
}

static karst_status fail_cell(const text_reader *reader, int column, karst_status status, const char *complaint) {
    return fail_at((sighting){reader->row.line, column, cell_text(&reader->row, column)}, status, complaint);
}

/// 1,000 is one where all coordinates have decimals. Among plain ones it is more likely a thousand, but not surely.
static karst_status read_coordinate(text_reader *reader, column_role role, int32_t *coordinate) {
    const int column = reader->layout.columns.of[role];
    int64_t value = 0;
    const number_form form = kst_text_number(cell_text(&reader->row, column), &value);
    if (form == NOT_A_NUMBER || form == NUMBER_NOT_WHOLE) {
        return fail_cell(reader, column, KARST_ERROR_CORRUPT,
                         "is no coordinate; write a whole number, with no separator for thousands");
    }
    if (form != NUMBER_DECIMAL) sight(reader, form == NUMBER_PLAIN ? &reader->plain : &reader->ambiguous, column);
    if (reader->plain.line && reader->ambiguous.line) {
        return fail_at(reader->ambiguous, KARST_ERROR_CORRUPT,
                       "could have decimals or a separator for thousands; write it without either");
    }
    if (reader->layout.is_z_up && role == Y_COLUMN) value = -1 - value;
    if (value < -KARST_COORD_MAX || value > KARST_COORD_MAX)
        return fail_cell(reader, column, KARST_ERROR_LIMIT, "is past the limit of 1073741824 from the origin");
    *coordinate = (int32_t)value;
    return KARST_OK;
}

static karst_status read_channels(text_reader *reader, karst_voxel *color) {
    *color = KARST_MATTE;
    for (column_role role = RED_COLUMN; role <= BLUE_COLUMN; role++) {
        const int column = reader->layout.columns.of[role];
        int64_t level = -1;
        (void)kst_text_number(cell_text(&reader->row, column), &level);
        if (level < 0 || level > UINT8_MAX)
            return fail_cell(reader, column, KARST_ERROR_CORRUPT,
                             "is no part of a colour; write a whole number from 0 to 255");
        reader->channel_bits |= (uint32_t)level;
        *color = *color << 8 | (uint32_t)level;
    }
    return KARST_OK;
}

/// Gives air if the row may go without, and does.
static karst_status read_color(text_reader *reader, bool is_block, karst_voxel *color) {
    const int *columns = reader->layout.columns.of;
    const int column = columns[COLOR_COLUMN] != NO_COLUMN ? columns[COLOR_COLUMN] : columns[RED_COLUMN];
    const text_span text = cell_text(&reader->row, column);
    *color = KARST_AIR;
    if (column == NO_COLUMN || (is_block && span_length(text) == 0)) return KARST_OK;
    if (column == columns[RED_COLUMN]) return read_channels(reader, color);
    if (kst_text_color(text, color)) return KARST_OK;
    int64_t number;
    return fail_cell(reader, column, KARST_ERROR_CORRUPT,
                     kst_text_number(text, &number) == NOT_A_NUMBER
                         ? "is no colour; write #rrggbb"
                         : "is no colour; write #rrggbb, whose # keeps a spreadsheet from making a number of it");
}

static karst_status read_name(text_reader *reader, int column, char name[KARST_NAME_MAX + 1]) {
    const text_cell cell = reader->row.cells[column];
    size_t length = 0;
    for (const char *at = cell.text.start + (*cell.text.start == '\''); at < cell.text.end; at++) {
        if (length == KARST_NAME_MAX)
            return fail_cell(reader, column, KARST_ERROR_LIMIT, "is past the limit of 1023 bytes for a name");
        if (*at == '\0') return fail_cell(reader, column, KARST_ERROR_CORRUPT, "is followed by a zero byte");
        name[length++] = *at;
        if (cell.is_quoted && *at == reader->layout.dialect.quote) at++;
    }
    name[length] = '\0';
    return length ? KARST_OK : fail_cell(reader, column, KARST_ERROR_CORRUPT, "is no name");
}

/// A block takes the colour of the first row that names it.
static karst_status read_block(text_reader *reader, int column, karst_voxel color, karst_voxel *id) {
    char name[KARST_NAME_MAX + 1];
    TRY(read_name(reader, column, name));
    karst_blocks *blocks = karst_grid_blocks(reader->list->grid);
    *id = karst_blocks_find(blocks, name);
    if (*id) {
        if (color && color != karst_blocks_look(blocks, *id)) sight(reader, &reader->recolored, column);
        return KARST_OK;
    }
    if (karst_blocks_last_id(blocks) == MAX_BLOCKS)
        return fail_cell(reader, column, KARST_ERROR_LIMIT, "is past the limit of 1048576 names");
    if (!color) sight(reader, &reader->uncolored, column);
    if (!is_utf8((const uint8_t *)name, strlen(name))) sight(reader, &reader->misencoded, column);
    return karst_blocks_add(blocks, KARST_DESC(karst_block, .look = color ? color : UNCOLORED, .name = name), id);
}

static karst_status read_voxel(text_reader *reader) {
    const text_columns *columns = &reader->layout.columns;
    karst_ivec3 cell;
    const bool is_z_up = reader->layout.is_z_up;
    TRY(read_coordinate(reader, X_COLUMN, &cell.x));
    TRY(read_coordinate(reader, Y_COLUMN, is_z_up ? &cell.z : &cell.y));
    TRY(read_coordinate(reader, Z_COLUMN, is_z_up ? &cell.y : &cell.z));
    if (reader->row.count > columns->count) {
        return fail_cell(reader, reader->row.count - 1, KARST_ERROR_CORRUPT,
                         "lies past the last column; quote any cell that holds the separator");
    }
    const bool is_block = span_length(cell_text(&reader->row, columns->of[BLOCK_COLUMN])) > 0;
    karst_voxel value;
    TRY(read_color(reader, is_block, &value));
    if (is_block) TRY(read_block(reader, columns->of[BLOCK_COLUMN], value, &value));
    if (!value) sight(reader, &reader->uncolored, 0);
    return kst_runs_add(reader->list, cell, 1, value ? value : UNCOLORED);
}

static karst_status check_columns(const text_columns *columns, size_t line) {
    if (columns->repeated != NO_COLUMN) {
        return FAIL(KARST_ERROR_CORRUPT, "line %zu, column %d: an earlier column has that name", line,
                    columns->repeated + 1);
    }
    const int *channels = columns->of + RED_COLUMN;
    const int last = MAX(MAX(channels[0], channels[1]), channels[2]),
              first = MIN(MIN(channels[0], channels[1]), channels[2]);
    if (first != NO_COLUMN || last == NO_COLUMN || columns->of[COLOR_COLUMN] != NO_COLUMN) return KARST_OK;
    return FAIL(KARST_ERROR_CORRUPT, "line %zu, column %d: a colour needs all of r, g and b", line, last + 1);
}

/// Such as the dashes that underline a header.
static bool is_blank_or_rule(const text_row *row) {
    for (int column = 0; column < row->count; column++) {
        const text_span text = cell_text(row, column);
        for (const char *at = text.start; at < text.end; at++) {
            if (*at != '-' && *at != '=' && *at != ':' && *at != ' ') return false;
        }
    }
    return true;
}

static bool has_number(const text_reader *reader, column_role role) {
    int64_t value;
    return kst_text_number(cell_text(&reader->row, reader->layout.columns.of[role]), &value) != NOT_A_NUMBER;
}

/// A colour in the first column starts as a comment does.
static bool pass_comment(text_reader *reader, text_cursor *cursor) {
    const size_t mark = kst_text_comment_mark((text_span){cursor->at, cursor->end});
    if (!mark) return false;
    text_cursor next = *cursor;
    const text_span line = kst_text_take_line(&next);
    if (reader->layout.columns.of[COLOR_COLUMN] == 0 && mark < span_length(line) && !strchr(" #/", line.start[mark])) {
        kst_text_take_row(&(text_cursor){line.start, line.end, 0}, reader->layout.dialect, NO_COLUMN, &reader->row);
        if (has_number(reader, X_COLUMN) || has_number(reader, Y_COLUMN)) return false;
    }
    *cursor = next;
    return true;
}

static karst_status read_row(text_reader *reader, text_cursor *cursor) {
    if (pass_comment(reader, cursor)) return KARST_OK;
    text_row *row = &reader->row;
    kst_text_take_row(cursor, reader->layout.dialect, reader->layout.columns.of[BLOCK_COLUMN], row);
    if (row->fault == ROW_HAS_OPEN_QUOTE) {
        return FAIL(KARST_ERROR_CORRUPT, "line %zu, column %d: the quote that opens the cell does not close at its end",
                    row->line, row->count + 1);
    }
    if (row->fault == ROW_IS_TOO_WIDE)
        return FAIL(KARST_ERROR_LIMIT, "line %zu passes the limit of %d columns", row->line, MAX_COLUMNS);
    if (is_blank_or_rule(row)) return KARST_OK;

    // Files that are joined end to end repeat their headers.
    text_columns again;
    if (has_number(reader, X_COLUMN) || !kst_text_header(row, &again)) return read_voxel(reader);
    reader->layout.columns = again;
    return check_columns(&again, row->line);
}

static void note_guesses(const text_reader *reader) {
    const karst_load_desc *desc = reader->list->desc;
    const text_layout *layout = &reader->layout;
    if (!layout->header_line && layout->title_line)
        NOTE(desc, "no header names x, y and z, so they are taken to come in that order, below line %zu",
             layout->title_line);
    if (reader->uncolored.line)
        NOTE(desc, "voxels with no colour are grey, the first on line %zu", reader->uncolored.line);
    if (reader->recolored.line)
        NOTE(desc, "a block keeps its first colour; line %zu is the first to give one another", reader->recolored.line);
    if (reader->misencoded.line)
        NOTE(desc, "the name on line %zu is not UTF-8; its bytes are kept as they are", reader->misencoded.line);
    if (reader->channel_bits == 1)
        NOTE(desc, "no red, green or blue is above 1, though they are read as from 0 to 255");
}

static karst_status read_rows(const byte_array *bytes, run_list *list) {
    text_reader reader = {.list = list};
    const text_span text = text_of(bytes->items, bytes->count);
    if (!kst_text_find_layout(text, &reader.layout)) return kst_refuse_content(bytes->items, bytes->count);
    TRY(check_columns(&reader.layout.columns, reader.layout.header_line));
    text_cursor cursor = reader.layout.body;
    for (size_t rows = 0; cursor.at < cursor.end; rows++) {
        if (rows % PROGRESS_ROWS == 0)
            TRY(kst_runs_progress(list, (size_t)(cursor.at - text.start), span_length(text)));
        TRY(read_row(&reader, &cursor));
    }
    note_guesses(&reader);
    return KARST_OK;
}

static karst_status import_utf8(const byte_array *text, const karst_load_desc *desc, karst_grid **grid) {
    uint64_t repeats = 0;
    TRY(kst_runs_import(text, read_rows, RUNS_ALONG_X, desc, &repeats, grid));
    if (repeats)
        NOTE(desc, "where rows give the same position the last wins; rows replaced: %llu", (unsigned long long)repeats);
    return KARST_OK;
}

karst_status kst_text_import(const char *path, const byte_array *bytes, const karst_load_desc *desc,
                             karst_grid **grid) {
    (void)path;
    if (!is_utf16(bytes->items, bytes->count)) return import_utf8(bytes, desc, grid);
    byte_array text = {0};
    TRY(ARRAY_RESERVE(desc->allocator, &text, bytes->count / 2 * 3));
    const size_t used = convert_utf16(bytes->items, bytes->count, &text);
    const karst_status status = used == bytes->count
                                    ? import_utf8(&text, desc, grid)
                                    : FAIL(KARST_ERROR_CORRUPT, "its UTF-16 is cut short or damaged at byte %zu", used);
    ARRAY_FREE(desc->allocator, &text);
    return status;
}
