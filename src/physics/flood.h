// The search for loose parts. From each seed in turn it floods site by site, towards the anchors first, until it meets
// an anchor or something else that stays, or has nowhere left to go. It can stop after any move and go on later.
//
// A dynamic body has no anchor, and keeps its largest part. The first group that grows large is set aside unfinished as
// the trunk, and serves as one. It is taken up again only if something larger comes loose.
#ifndef KARST_PHYSICS_FLOOD_H
#define KARST_PHYSICS_FLOOD_H

#include "physics/anchors.h"
#include "physics/cut_rows.h"
#include "physics/sites.h"

/// Voxels of one bond that hold together within one site.
typedef struct flood_part {
    uint64_t leaves;
    size_t first_word; ///< Of its masks, unless its site is full.
    uint32_t site;     ///< From 0.
    uint32_t previous; ///< Another part of that site, from 1, or 0.
    uint32_t next;     ///< Another part of its group, likewise.
    bool is_leaving;   ///< So nothing can cling to it and stay.
} flood_part;

/// Parts that hold together.
typedef struct flood_group {
    uint32_t first_part, last_part; ///< From 1.
    uint64_t voxels;
    region bounds;
} flood_group;

typedef struct flood_lead {
    int64_t remoteness;
    uint32_t part;
} flood_lead;

/// Clinging voxels from which to flood.
typedef struct flood_rider {
    uint64_t cells;
    uint32_t site, leaf;
    uint32_t host; ///< The loose group that they touch, from 1.
} flood_rider;

typedef enum flood_stage {
    STAGE_BEARING,  ///< Floods what bears from the seeds.
    STAGE_GATHER,   ///< Lists what clings to the loose groups.
    STAGE_RIDERS,   ///< Floods that, and adds to each group what clings to nothing that stays.
    STAGE_CLINGING, ///< Floods what else clings from the seeds.
    STAGE_DONE,
} flood_stage;

typedef enum trunk_state { TRUNK_NONE, TRUNK_ASIDE, TRUNK_RESUMED } trunk_state;

typedef struct flood {
    site_map map;
    const anchors *held; ///< The caller sets this and the seeds before each run.
    const seed_row *seeds;
    size_t seed_count;
    uint32_t min_voxels; ///< That can stay with an entity which is adrift.

    flood_stage stage;
    size_t next;       ///< The stage's seed, loose group or rider.
    uint32_t gathered; ///< The part of that group that was last gathered from, from 1.
    ARRAY(flood_part) parts;
    ARRAY(uint64_t) words;
    ARRAY(flood_rider) riders;
    flood_group current;
    bool is_held, has_held;   ///< The current group is; anything has been.
    ARRAY(flood_lead) leads;  ///< Its parts that have yet to spread, as a heap.
    ARRAY(flood_group) loose; ///< The result.
    uint64_t most_loose;      ///< The voxels of the largest of those.

    trunk_state trunk_is;
    flood_group trunk;
    ARRAY(flood_lead) trunk_leads; ///< In no order.
} flood;

/// Goes on until it is done, or the map's work has reached `work`. After a failure it is only fit to be freed.
karst_status kst_flood_run(flood *search, uint64_t work);

/// All zeros is ignored.
void kst_flood_free(flood *search);

static inline flood_part *flood_part_at(const flood *search, uint32_t number) {
    return &search->parts.items[number - 1];
}

static inline const site *flood_site(const flood *search, uint32_t number) {
    return &search->map.sites.items[flood_part_at(search, number)->site];
}

/// It lasts until the search next runs.
static inline cluster flood_cluster(const flood *search, uint32_t number) {
    const flood_part *found = flood_part_at(search, number);
    const site *home = flood_site(search, number);
    return (cluster){home->at, found->leaves, site_is_full(home) ? NULL : search->words.items + found->first_word};
}

#endif
