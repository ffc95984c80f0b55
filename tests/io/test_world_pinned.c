// Endless worlds as version 1 of each format holds them, which must load for good.
#include "raw_world.h"

static const char SNAPSHOT[] =
    "894b415253540d0a0100000043484e4b4000000003000000080000000500000006000000000000000000060000000000c7000200ffffff00"
    "030201ff0010000000000000d70200000001000000000000d703050052435045d20000000001000000756c61796572656400736565640030"
    "0068656967687400300072656c696566003000666561747572655f73697a650031323800737562737572666163655f646570746800330073"
    "75726661636500233030666630300073756273757266616365002338303430303000646565700023383038303830000300ff00ff004080ff"
    "808080ff0001020000000000000000000000006af8400000000000000000000000000000000000000000006af84000000000000000000000"
    "000000000000000000000088b3400000000000000000000047524944380000000300000000000000000000c0000000c0000000c000000040"
    "000000400000004000000000c0ffffff00000000030000000000000000000000454e44200800000056b173fb1fd34dee";

static const char TABLES[] =
    "PRAGMA application_id = 0x4B525354; PRAGMA user_version = 1;"
    "CREATE TABLE save (id INTEGER PRIMARY KEY, number INTEGER, steps INTEGER, checksum INTEGER);"
    "INSERT INTO save VALUES (0,2,2,-1696615092665101367);"
    "CREATE TABLE scene (piece INTEGER PRIMARY KEY, step INTEGER, bytes BLOB);"
    "INSERT INTO scene VALUES (1,0,x'894b415253540d0a010000005343454e040000000100000047524944470000000000000000000000"
    "000000c0000000c0000000c000000040000000400000004000000000000000000000000003000000ffffffff000000000100000000000000"
    "67726f756e6400005459504537000000100000006b617273742e67726964000a000000000000000100000067726964000800000008000000"
    "01000000766f78656c5f73697a650000454e4420080000005167d4a003f6ab3d'),(2,1,x'4b53444601000171acc3892007306502292166"
    "e94f711f02050109026c617465720043652bf61d9ee6aa');"
    "CREATE TABLE grids (id INTEGER PRIMARY KEY, version INTEGER, recipe INTEGER, root BLOB);"
    "INSERT INTO grids VALUES (1,3,3013996326063103611,x'69751c3fdd7f7dc7496703a9ad7bdc2e');"
    "CREATE TABLE recipes (id INTEGER PRIMARY KEY, bytes BLOB);"
    "INSERT INTO recipes VALUES (1,x'0001000000756c617965726564007365656400300068656967687400300072656c69656600300066"
    "6561747572655f73697a650031323800737562737572666163655f6465707468003300737572666163650023303066663030007375627375"
    "7266616365002338303430303000646565700023383038303830000300ff00ff004080ff808080ff0001020000000000000000000000006a"
    "f8400000000000000000000000000000000000000000006af84000000000000000000000000000000000000000000088b340000000000000"
    "0000');"
    "CREATE TABLE blobs (key BLOB PRIMARY KEY, bytes BLOB);"
    "INSERT INTO blobs VALUES (x'391e2be4cfb134a1af0f8b8f82a8ffd2',x'4b5245430103000000080000000500000006000000000000"
    "000000060000000000c7000200ffffff00030201ff0010000000000000d70200000001000000000000d7030500b516579b486bbe3c'),(x'"
    "7db95f83937f078a30c8668e249251b4',x'4b49445801000000000000000000ffffffffffffff0000000000000000040010000000000000"
    "391e2be4cfb134a1af0f8b8f82a8ffd2c228071c5f51291d601dd63515ab5cf4'),(x'433c83f774ed7197b93bf295723999a5',x'4b4944"
    "580100ffffffffffffff00ffffffffffffff00ffffffffffffff0500000200000000007db95f83937f078a30c8668e249251b45b5fc8d9e9"
    "69bd8a'),(x'08fe0a48eab6d3830ede58b597ddf395',x'4b4944580100fbffffffffffff00fbffffffffffff00fbffffffffffff060000"
    "200000000000433c83f774ed7197b93bf295723999a5c0bd303e6408fffe'),(x'51ed95369ecbd9e2fae82e4dab0163db',x'4b49445801"
    "00ebffffffffffff00ebffffffffffff00ebffffffffffff07000020000000000008fe0a48eab6d3830ede58b597ddf3952f9e5173f6ab40"
    "99'),(x'72be6a011f7ab49784d31a2d087ecc28',x'4b4944580100abffffffffffff00abffffffffffff00abffffffffffff0800002000"
    "0000000051ed95369ecbd9e2fae82e4dab0163db8e29d857b7011f11'),(x'f456d9ab3d28cfc8016d9170426e28db',x'4b4944580100ab"
    "feffffffffff00abfeffffffffff00abfeffffffffff09000020000000000072be6a011f7ab49784d31a2d087ecc289a5a51d1a86b565e')"
    ",(x'fccde3ea92a3dd337a162701cb94ce07',x'4b4944580100abfaffffffffff00abfaffffffffff00abfaffffffffff0a000020000000"
    "0000f456d9ab3d28cfc8016d9170426e28db48b907c4c47ab6ec'),(x'0b8883f6e092bb8dd5d6e47316635b96',x'4b4944580100abeaff"
    "ffffffff00abeaffffffffff00abeaffffffffff0b0000200000000000fccde3ea92a3dd337a162701cb94ce071e6966da46b72934'),(x'"
    "686322c747cc74990ef7cd4eeb20452d',x'4b4944580100abaaffffffffff00abaaffffffffff00abaaffffffffff0c0000200000000000"
    "0b8883f6e092bb8dd5d6e47316635b96018cf8063a7c5ecd'),(x'a07a869b6fe98215f6d87431662266dd',x'4b4944580100abaafeffff"
    "ffff00abaafeffffffff00abaafeffffffff0d0000200000000000686322c747cc74990ef7cd4eeb20452d3727ab36291f4cec'),(x'e62b"
    "b2a84232da35e3961ce912f01130',x'4b4944580100abaafaffffffff00abaafaffffffff00abaafaffffffff0e0000200000000000a07a"
    "869b6fe98215f6d87431662266ddabc4c25c66a52b95'),(x'202779644b990704bffc50e02aed69a3',x'4b4944580100abaaeaffffffff"
    "00abaaeaffffffff00abaaeaffffffff0f0000200000000000e62bb2a84232da35e3961ce912f01130f60ba93ed8d56d09'),(x'69751c3f"
    "dd7f7dc7496703a9ad7bdc2e',x'4b4944580100abaaaaffffffff00abaaaaffffffff00abaaaaffffffff10000020000000000020277964"
    "4b990704bffc50e02aed69a3a2c1238bba04c097');";

/// Flat ground in three colours, a crater that is kept as a shape, and two changed cells.
static void assert_is_the_old_ground(const karst_grid *grid) {
    assert_int_equal(karst_grid_get(grid, (karst_ivec3){0, -20, 1}), KARST_RGB(128, 128, 128));
    assert_int_equal(karst_grid_get(grid, (karst_ivec3){1, -20, 1}), KARST_AIR);
    assert_int_equal(karst_grid_get(grid, (karst_ivec3){2, -20, 1}), KARST_RGB(1, 2, 3));
    assert_int_equal(karst_grid_get(grid, (karst_ivec3){100000, -5000, 0}), KARST_AIR);
    assert_int_equal(karst_grid_get(grid, (karst_ivec3){100000, -5001, 0}), KARST_RGB(128, 128, 128));
    assert_int_equal(karst_grid_version(grid), 3);
}

TEST(an_old_snapshot_loads) {
    uint8_t bytes[sizeof SNAPSHOT / 2];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)strtoul((char[]){SNAPSHOT[2 * i], SNAPSHOT[2 * i + 1], 0}, NULL, 16);
    karst_grid *grid;
    assert_ok(karst_grid_decode(bytes, sizeof bytes, NULL, &grid));
    assert_is_the_old_ground(grid);
    karst_grid_destroy(grid);
}

TEST(an_old_world_opens_and_takes_a_save) {
    run_sql(TABLES);
    session open = open_world();
    assert_is_the_old_ground(ground_of(open.scene));
    assert_int_not_equal(karst_scene_find(open.scene, "later", (karst_entity){0}).id, 0);
    dig(ground_of(open.scene), 1);
    save_world(open);
    assert_int_equal(file_stats(open.file).saves, 3);
    assert_saved_as(open.scene, WORLD);
    close_world(open);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_old_snapshot_loads),
        scratch_test(an_old_world_opens_and_takes_a_save),
    };
    return cmocka_run_group_tests(tests, prefer_memory, NULL);
}
