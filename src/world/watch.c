// Finds what has changed in a grid: by its tree, or for an endless one by its shapes and its ledger.
#include "world/watch.h"

#include "base/error.h"
#include "world/land.h"

/// With no room left, a region joins the one that grows least by it.
static void add_news(grid_news *news, region changed) {
    if (news->count < MOST_NEWS) {
        news->changed[news->count++] = changed;
        return;
    }
    region *nearest = news->changed;
    double least = INFINITY;
    for (region *each = news->changed; each < news->changed + MOST_NEWS; each++) {
        const region both = region_unite(*each, &changed);
        const double growth = region_volume(&both) - region_volume(each);
        if (growth < least) least = growth, nearest = each;
    }
    *nearest = region_unite(*nearest, &changed);
}

typedef struct ledger_news {
    ledger_visit visit;
    grid_news *news;
} ledger_news;

static karst_status see_record(ledger_visit *self, const place *at, ledger *before, ledger *after) {
    (void)before, (void)after;
    add_news(((ledger_news *)self)->news, place_region(at));
    return KARST_OK;
}

static void add_shapes(grid_news *news, const shape_list *shapes, uint32_t first) {
    for (uint32_t i = first; i < shape_count(shapes); i++) add_news(news, region_of_box(shapes->bounds[i]));
}

static karst_status compare_lands(const land *before, const land *after, grid_news *news) {
    if (shapes_hash(before->shapes) != shapes_hash(after->shapes)) {
        const uint32_t common = kst_shapes_in_common(before->shapes, after->shapes);
        add_shapes(news, before->shapes, common);
        add_shapes(news, after->shapes, common);
    }
    ledger_news records = {{region_all(), see_record}, news};
    return kst_ledger_compare(before->edits, after->edits, &records.visit);
}

static karst_status compare_trees(const karst_grid *before, const karst_grid *after, grid_news *news) {
    if (tree_equal(&before->state.tree, &after->state.tree)) return KARST_OK;
    karst_box boxes[MOST_NEWS];
    TRY(karst_grid_changes(before, after, boxes, MOST_NEWS, &news->count));
    for (size_t i = 0; i < news->count; i++) news->changed[i] = region_of_box(boxes[i]);
    return KARST_OK;
}

static karst_status compare(const grid_watch *watch, const karst_grid *grid, grid_news *news) {
    news->count = 0;
    if (!grid && !watch->frozen && !watch->ground) return KARST_OK;
    if (grid && !grid->endless && watch->frozen && kst_blocks_same(watch->frozen->blocks, grid->blocks))
        return compare_trees(watch->frozen, grid, news);
    if (grid && grid->endless && watch->ground && watch->ground->family == grid->endless->family &&
        kst_blocks_same(watch->blocks, grid->blocks))
        return compare_lands((const land *)watch->ground, land_of(grid), news);
    add_news(news, region_of_scope(NULL));
    return KARST_OK;
}

/// Whether a watch holds the very state that a grid has, so that the next needs no memory.
static bool is_current(const grid_watch *watch, const karst_grid *grid) {
    if (grid->endless) return watch->blocks && kst_blocks_same(watch->blocks, grid->blocks);
    return watch->frozen && tree_equal(&watch->frozen->state.tree, &grid->state.tree) &&
           kst_blocks_same(watch->frozen->blocks, grid->blocks);
}

karst_status kst_watch_compare(const grid_watch *watch, const karst_grid *grid, grid_news *news, grid_watch *next) {
    *next = (grid_watch){0};
    TRY(compare(watch, grid, news));
    if (!grid) return KARST_OK;
    if (is_current(watch, grid) && grid->endless) {
        next->blocks = kst_blocks_retain(watch->blocks);
    } else if (is_current(watch, grid)) {
        next->frozen = grid_retain(watch->frozen);
    } else {
        TRY(grid->endless ? kst_blocks_copy(grid->blocks, true, &next->blocks)
                          : karst_grid_freeze(grid, &next->frozen));
    }
    next->ground = endless_retain(grid->endless);
    return KARST_OK;
}

void kst_watch_drop(grid_watch *watch) {
    karst_grid_destroy(watch->frozen);
    endless_drop(watch->ground);
    karst_blocks_destroy(watch->blocks);
    *watch = (grid_watch){0};
}

karst_status kst_watch_follow(grid_watch *watch, const karst_grid *grid, grid_news *news) {
    grid_watch next;
    TRY(kst_watch_compare(watch, grid, news, &next));
    kst_watch_drop(watch);
    *watch = next;
    return KARST_OK;
}
