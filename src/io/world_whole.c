// Writes a whole .karstworld file as a draft beside its place, and then puts it there.
#include "io/world_save.h"

#include "io/formats.h"
#include "io/system_error.h"
#include "scene/scene.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct draft {
    const karst_scene *scene;
    const char *path;
    world_save *save;
    staged_file *staged;
} draft;

static karst_status fill_draft(const void *subject, output_file *file) {
    (void)file; // SQLite opens it by name.
    const draft *job = subject;
    world_claim claim = {.descriptor = -1, .access = WORLD_DRAFT};
    if (!realpath(job->staged->temporary, claim.path)) return fail_with_errno("create");
    stored_world world;
    TRY(kst_blobs_open(&claim, job->path, job->save->allocator, &world));
    karst_status status = kst_save_write(&world, job->scene, job->save);
    if (status == KARST_OK) status = kst_database_finish_draft(world.database);
    karst_store_destroy(world.store);
    return status;
}

static karst_status copy_draft(const draft *job, world_database *target) {
    world_claim claim;
    world_database *source = NULL;
    TRY(kst_claim_take(job->staged->temporary, false, &claim));
    karst_status status = kst_database_open(&claim, job->path, job->save->allocator, &source);
    if (status == KARST_OK) status = kst_database_overwrite(target, source);
    kst_database_close(source);
    kst_claim_drop(&claim);
    return status;
}

/// A world that has a log cannot be replaced by one rename, as the log goes by its name. So the draft is copied into
/// it, which also leaves its readers with what they had. Anything else can only be replaced.
static karst_status try_overwriting(const draft *job, world_claim *old, bool *is_done) {
    if (kst_claim_alone(old) && !kst_world_has_log(old->path)) return KARST_OK;
    TRY(kst_claim_enter(old));
    world_database *target = NULL;
    karst_status status = kst_database_open(old, job->path, job->save->allocator, &target);
    if (status == KARST_OK) status = copy_draft(job, target);
    kst_database_close(target);
    *is_done = status == KARST_OK;
    return status == KARST_ERROR_CORRUPT || status == KARST_ERROR_UNSUPPORTED ? KARST_OK : status;
}

/// Claims the file that is to be replaced, if there is one.
static karst_status claim_old(const char *path, bool may_replace, world_claim *old) {
    if (old->descriptor >= 0 || access(path, F_OK) != 0) return KARST_OK;
    return may_replace ? kst_claim_take(path, true, old)
                       : FAIL(KARST_ERROR_IO, "cannot create: there is a file already; open it, or remove it first");
}

/// Two programs that create one world must not both succeed. Without this lock, that is only most unlikely.
static int lock_folder(const char *path) {
    char name[PATH_MAX];
    const int folder = kst_path_beside(path, ".", name) == KARST_OK ? open(name, O_RDONLY | O_CLOEXEC) : -1;
    if (folder >= 0) (void)flock(folder, LOCK_EX);
    return folder;
}

static karst_status put_in_place(const draft *job, world_claim *old, bool may_replace) {
    const int folder = lock_folder(job->path);
    bool is_done = false;
    karst_status status = claim_old(job->path, may_replace, old);
    if (status == KARST_OK && old->descriptor >= 0) status = try_overwriting(job, old, &is_done);
    if (status == KARST_OK && !is_done) kst_world_remove_side_files(job->staged->target);
    if (is_done) {
        (void)unlink(job->staged->temporary);
    } else {
        status = kst_output_settle(job->staged, status);
    }
    if (folder >= 0) {
        (void)flock(folder, LOCK_UN);
        (void)close(folder);
    }
    return status;
}

static karst_status write_and_place(const draft *job, const karst_save_desc *desc, world_claim *old,
                                    world_claim *kept) {
    TRY(claim_old(job->path, !kept, old));
    TRY(kst_output_stage(job->path, fill_draft, job, job->staged));
    karst_status status = desc ? report_progress(desc->progress, desc->user, 1) : KARST_OK;
    if (status == KARST_OK && kept) status = kst_claim_take(job->staged->temporary, true, kept);
    if (status != KARST_OK) return kst_output_settle(job->staged, status);
    TRY(put_in_place(job, old, !kept));
    return !kept || realpath(job->path, kept->path) ? KARST_OK : fail_with_errno("open");
}

karst_status kst_world_write_whole(const karst_scene *scene, const char *path, const karst_save_desc *desc,
                                   world_save *save, world_claim *kept) {
    staged_file staged;
    world_claim old = {.descriptor = -1};
    const karst_status status = write_and_place(&(draft){scene, path, save, &staged}, desc, &old, kept);
    kst_claim_drop(&old);
    return status;
}

karst_status kst_world_save(const karst_scene *scene, const char *path, const karst_save_desc *desc) {
    world_save save = {.allocator = &scene->allocator};
    const karst_status status = kst_world_write_whole(scene, path, desc, &save, NULL);
    kst_save_free(&save);
    return status;
}
