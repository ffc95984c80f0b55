// Opening, saving, exporting and closing, and what is left after a crash.
#define _DEFAULT_SOURCE
#include "desk.h"
#include "yard.h"

#include <fcntl.h>
#include <glob.h>
#include <karst/world.h>
#include <karst/world_file.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool exists(void *path) { return access(path, F_OK) == 0; }

static bool has_no_autosave(__attribute__((unused)) void *user) { return count_autosaves() == 0; }

static void convert_yard(const char *path) {
    karst_scene *scene = NULL;
    assert_ok(karst_scene_load(YARD_PATH, NULL, &scene));
    assert_ok(karst_scene_save(scene, path, NULL));
    karst_scene_destroy(scene);
}

TEST(the_command_line_is_strict) {
    write_text("bad.vox", "VOX no more");
    assert_refuses("bad.vox", 1, "karst: bad.vox: ");
    assert_refuses("--eye 1,2,3", 2, "go together");
}

static void open_through_the_browser(void) {
    press("Control_L+o");
    await_value("Files/1/Folder", "models");
    answer("Files/1/Folder");
    await_value("Files/1/File", "50%s ##a.vox");
    assert_false(find_widget("Files/2/File", NULL)); // Not notes.txt.
    take_shot("open");
    choose_name("none.vox");
    await_value("Open a file/Error", "There is no file");
    click("Files/1/File");
    click("Open a file/Open");
    await_title("50%s ##a.vox - Karst");
}

static void cancel_a_file_that_never_comes(void) {
    assert_int_equal(mkfifo("slow.vox", 0600), 0);
    drop_file("slow.vox");
    await_value("Opening/Text", "slow.vox");
    take_shot("opening");
    answer("Opening/Cancel");
    await_gone("Opening/");
}

TEST(files_open_by_browser_and_by_drop_and_an_import_is_never_overwritten) {
    save_yard();
    assert_int_equal(mkdir("models", 0700), 0);
    convert_yard("models/50%s ##a.vox");
    write_text("models/notes.txt", "not voxels");
    struct stat before, after;
    assert_int_equal(stat("models/50%s ##a.vox", &before), 0);
    start_studio("--mode flat" SMALL_WINDOW);
    await_title("Untitled - Karst");
    open_through_the_browser();

    cancel_a_file_that_never_comes();
    drop_file("models/notes.txt");
    await_value("Problem/Error", "notes.txt: ");
    answer("Problem/OK");
    await_title("50%s ##a.vox - Karst");

    press("Control_L+s");
    await_value("Save the scene/Name", "50%s ##a.karst");
    take_shot("save-as");
    choose_name("lossy.vox");
    await_value("Save the scene/Error", "Export");
    choose_name("kept");
    await_title("kept.karst - Karst");
    assert_true(file_has("models/kept.karst", "crate")); // The .vox's object.
    assert_int_equal(stat("models/50%s ##a.vox", &after), 0);
    assert_true(after.st_ino == before.st_ino && !exists("models/lossy.vox"));

    run_lua("Voxel.spawn{name='new'}");
    await_title("kept.karst* - Karst");
    drop_file("models/50%25s%20%23%23a.vox");
    answer("Unsaved changes/Save");
    await_title("50%s ##a.vox - Karst");
    assert_true(file_has("models/kept.karst", "new"));
    quit_studio();
}

static void export_the_yard(void) {
    press("Control_L+e");
    await_value("Export the scene/Name", "yard.glb");
    click("Export the scene/Centred");
    click("Export the scene/Format");
    press("Escape"); // It closes only the chooser.
    click("Export the scene/Format");
    click("Format/Voxels as rows of text  (.csv)");
    click("Export the scene/Export");
    await_value("Exported/Text", "flattened");
    answer("Exported/OK");
    karst_grid *flat = NULL;
    assert_ok(karst_grid_load("yard.csv", NULL, &flat));
    assert_int_equal(karst_grid_count(flat), 32 * 32 * 4 + 4 * 4 * 4);
    karst_grid_destroy(flat);
}

TEST(no_save_or_question_loses_anything) {
    save_yard();
    start_studio(YARD_ARGUMENTS SMALL_WINDOW);
    run_lua("Voxel.spawn{name='new'}");
    export_the_yard();
    press("Control_L+n");
    answer("Unsaved changes/Cancel");
    await_title("yard.karst* - Karst");

    press("Control_L+Shift_L+s");
    choose_name("nowhere/a.karst");
    await_value("Problem/Error", "nowhere/a.karst: ");
    answer("Problem/OK");
    write_text("taken.karst", "somebody's");
    press("Control_L+Shift_L+s");
    choose_name("taken");
    answer("Replace the file?/Choose another name");
    await_widget("Save the scene/");
    press("Escape");
    await_title("yard.karst* - Karst");

    save_yard(); // As another program would.
    press("Control_L+q");
    answer("Unsaved changes/Save");
    await_value("Replace the file?/Text", "changed on the disk");
    assert_false(file_has(YARD_PATH, "new"));
    answer("Replace the file?/Cancel");
    press("Control_L+s");
    answer("Replace the file?/Replace");
    press_last("Control_L+q"); // The save may still be going on.
    assert_int_equal(await_exit(), 0);
    assert_true(file_has(YARD_PATH, "new"));
    assert_int_equal(count_autosaves(), 0);
}

TEST(a_world_file_is_saved_in_place) {
    save_layered_land("land.karstworld");
    start_studio("land.karstworld --mode flat --detail 32 --distance 64" SMALL_WINDOW);
    run_lua("world:setBlock({1,300,1},'#102030')");
    await_title("land.karstworld* - Karst");
    press("Control_L+s");
    await_title("land.karstworld - Karst");
    quit_studio();

    karst_world_file *file = NULL;
    karst_scene *scene = NULL;
    karst_world_file_stats stats = {.struct_size = sizeof stats};
    assert_ok(karst_world_file_open("land.karstworld", NULL, &file, &scene));
    assert_ok(karst_world_file_measure(file, &stats));
    assert_int_equal(stats.saves, 2); // A file that is written whole has had one.
    const karst_grid *saved = karst_scene_grid(scene, karst_scene_next_grid(scene, (karst_grid_id){0}));
    assert_int_equal(karst_grid_get(saved, (karst_ivec3){1, 300, 1}), KARST_RGB(0x10, 0x20, 0x30));
    karst_scene_destroy(scene);
    karst_world_file_close(file);
}

/// As another studio does. Gives the descriptor, or -1 if somebody has the lock.
static int lock_the_autosave(void) {
    glob_t found = {0};
    assert_int_equal(glob(".local/state/karst/autosave/*/lock", 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    const int lock = open(found.gl_pathv[0], O_RDWR | O_CLOEXEC);
    globfree(&found);
    assert_true(lock >= 0);
    if (flock(lock, LOCK_EX | LOCK_NB) == 0) return lock;
    close(lock);
    return -1;
}

static void recover_from_the_menu(void) {
    click("Menu/File");
    click("File/Recover");
}

TEST(changes_come_back_after_a_crash_and_after_luas_load) {
    save_yard();
    start_studio(YARD_ARGUMENTS SMALL_WINDOW);
    run_lua("Voxel.spawn{name='new'}");
    await_autosave_with("new");
    assert_int_equal(lock_the_autosave(), -1);
    kill_studio();

    const int lock = lock_the_autosave();
    start_studio("--mode flat" SMALL_WINDOW);
    recover_from_the_menu();
    await_value("Notices/Text", "no autosave");
    close(lock);
    start_studio("--mode flat" SMALL_WINDOW);
    await_value("Autosave/Text", YARD_PATH);
    take_shot("offer");
    answer("Autosave/Later");
    recover_from_the_menu();
    answer("Autosave/Recover");
    await_title("yard.karst* - Karst");
    press("Control_L+s");
    await_true(has_no_autosave, NULL, "the autosave to go");
    assert_true(file_has(YARD_PATH, "new"));

    run_lua("Voxel.spawn{name='late'} Voxel.load'yard.karst'");
    await_value("Output/Text", "File > Recover");
    await_title("Untitled* - Karst");
    await_autosave_with("late");
    recover_from_the_menu();
    answer("Autosave/Discard them");
    quit_studio();
    assert_int_equal(count_autosaves(), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_command_line_is_strict),
        cmocka_unit_test(files_open_by_browser_and_by_drop_and_an_import_is_never_overwritten),
        cmocka_unit_test(no_save_or_question_loses_anything),
        cmocka_unit_test(a_world_file_is_saved_in_place),
        cmocka_unit_test(changes_come_back_after_a_crash_and_after_luas_load),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
