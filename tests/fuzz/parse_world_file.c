// The rows of a .karstworld file. SQLite writes the pages, as those are not ours to parse.
//
// A part named "step" is a step of the scene, one named "grid" is a grid_row and then its recipe, and any other is a
// blob.
#include "io/raw_world.h"
#include "io/world_save.h"
#include "samples.h"
#include "targets.h"
#include "workout.h"

/// The option that opens the file for writing, and saves to it.
enum { AS_THE_WRITER = 1 << 7 };

static sqlite3_stmt *prepare(sqlite3 *connection, const char *sql) {
    sqlite3_stmt *statement;
    assert_int_equal(sqlite3_prepare_v2(connection, sql, -1, &statement, NULL), SQLITE_OK);
    return statement;
}

/// Each row's columns go end to end into one part, with a number as eight bytes.
static void seed_rows(seeder *seeds, sqlite3 *connection, const char *name, const char *query) {
    sqlite3_stmt *statement = prepare(connection, query);
    while (sqlite3_step(statement) == SQLITE_ROW) {
        blob row = {0};
        for (int i = 0; i < sqlite3_column_count(statement); i++) {
            if (sqlite3_column_type(statement, i) == SQLITE_INTEGER) {
                (void)blob_add(&row, &(int64_t){sqlite3_column_int64(statement, i)}, sizeof(int64_t));
            } else {
                (void)blob_add(&row, sqlite3_column_blob(statement, i), (size_t)sqlite3_column_bytes(statement, i));
            }
        }
        seed_part(seeds, name, row.data, row.size);
        free(row.data);
    }
    assert_int_equal(sqlite3_finalize(statement), SQLITE_OK);
}

static void seed_world_file(seeder *seeds) {
    karst_scene *scene;
    assert_ok(karst_scene_create(NULL, &scene));
    add_shown(scene, sample_endless(), "ground");
    const session open = create_world(scene);
    add_shown(scene, sample_grid(), "hut");
    save_world(open);
    close_world(open);
    sqlite3 *connection;
    assert_int_equal(sqlite3_open(WORLD, &connection), SQLITE_OK);
    for (int writes = 0; writes < 2; writes++) {
        seed_rows(seeds, connection, "blob", "SELECT bytes FROM blobs ORDER BY rowid");
        seed_rows(seeds, connection, "step", "SELECT bytes FROM scene ORDER BY piece");
        seed_rows(seeds, connection, "grid",
                  "SELECT id, version, recipe, root, bytes FROM grids LEFT JOIN recipes USING (id) ORDER BY id");
        seed_end(seeds, writes ? AS_THE_WRITER : 0);
    }
    assert_int_equal(sqlite3_close(connection), SQLITE_OK);
}

/// The numbers are parameters 1 to 3, and the bytes 4 and 5. A statement need not use them all.
static void insert(sqlite3 *connection, const char *sql, const uint64_t numbers[3], karst_store_key key, blob content) {
    sqlite3_stmt *statement = prepare(connection, sql);
    for (int i = 0; i < 3; i++) (void)sqlite3_bind_int64(statement, i + 1, (int64_t)numbers[i]);
    (void)sqlite3_bind_blob(statement, 4, &key, sizeof key, SQLITE_STATIC);
    (void)sqlite3_bind_blob64(statement, 5, content.data, content.size, SQLITE_STATIC);
    assert_int_equal(sqlite3_step(statement), SQLITE_DONE);
    assert_int_equal(sqlite3_finalize(statement), SQLITE_OK);
}

static grid_row insert_grid(sqlite3 *connection, blob content) {
    grid_row row;
    memcpy(&row, content.data, sizeof row);
    const blob recipe = {content.data + sizeof row, content.size - sizeof row};
    if (row.recipe_hash) row.recipe_hash = recipe_hash_of(recipe.data, recipe.size);
    const uint64_t numbers[] = {row.id, row.version, row.recipe_hash};
    insert(connection, "REPLACE INTO grids VALUES (?1, ?2, ?3, ?4)", numbers, row.root, recipe);
    insert(connection, "REPLACE INTO recipes VALUES (?1, ?5)", numbers, row.root, recipe);
    return row;
}

static void write_empty_world(void) {
    static blob empty;
    if (empty.data) {
        write_file(WORLD, empty.data, empty.size);
        return;
    }
    karst_scene *scene = chain_scene(0);
    assert_ok(karst_scene_save(scene, WORLD, NULL));
    karst_scene_destroy(scene);
    run_sql("DELETE FROM scene; PRAGMA journal_mode = DELETE");
    empty.data = (uint8_t *)read_file(WORLD, &empty.size);
}

static void write_rows(const fuzz_input *input) {
    saved_grid grids[MOST_PARTS];
    world_save save = {.number = 1, .grids.items = grids};
    sqlite3 *connection;
    write_empty_world();
    assert_int_equal(sqlite3_open(WORLD, &connection), SQLITE_OK);
    assert_int_equal(sqlite3_exec(connection, "PRAGMA synchronous = OFF; BEGIN", NULL, NULL, NULL), SQLITE_OK);
    for (const input_part *part = input->parts; part < input->parts + input->count; part++) {
        const bool is_step = strcmp(part->name, "step") == 0;
        if (strcmp(part->name, "grid") == 0 && part->content.size >= sizeof(grid_row)) {
            grids[save.grids.count++].row = insert_grid(connection, part->content);
        } else {
            insert(connection,
                   is_step ? "INSERT INTO scene VALUES (NULL, ?1, ?5)" : "REPLACE INTO blobs VALUES (?4, ?5)",
                   (uint64_t[3]){save.steps}, key_of_blob(part->content), part->content);
        }
        save.steps += is_step;
    }
    insert(connection, "REPLACE INTO save VALUES (0, ?1, ?2, ?3)",
           (uint64_t[]){save.number, save.steps, save_checksum(&save)}, (karst_store_key){{0}}, (blob){0});
    assert_int_equal(sqlite3_exec(connection, "COMMIT", NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_close(connection), SQLITE_OK);
}

static karst_status run_world_file(const fuzz_input *input) {
    write_rows(input);
    const karst_load_desc desc = load_options_of(input);
    if (!(input->options & AS_THE_WRITER)) return load_saved(WORLD, &desc);
    session open;
    const karst_status status = karst_world_file_open(WORLD, &desc, &open.file, &open.scene);
    if (status != KARST_OK) return status;
    work_out_scene(open.scene);
    (void)karst_world_file_save(open.file, open.scene);
    close_world(open);
    return KARST_OK;
}

const fuzz_parser WORLD_FILE_PARSER = {.seed = seed_world_file, .run = run_world_file};
