// Lights one tile of samples. A matte colour needs no more than its face, its corners and one ray to the sun, and
// is lit in lanes, as is any opaque material. Whatever else the camera meets joins the wave.
#include "render/lit_tile.h"

/// A tile's samples on one layer that has a frame.
typedef struct layer_share {
    uint32_t number;
    pixel_set samples;
} layer_share;

HOT const lit_layer *layer_under(const lit_tile *all, uint32_t sample) {
    return &all->job->lit->layers[all->samples.layers[sample]];
}

/// Finds where a surveyed sample lies: all of its meeting but the flags and what is beyond.
HOT void locate_sample(const lit_tile *all, const lit_layer *seen, uint32_t sample, bool is_thin, meeting *met) {
    const uint32_t face = all->samples.faces[sample];
    met->normal = float3_of(seen->normal[0][face], seen->normal[1][face], seen->normal[2][face]);
    met->away = all->samples.distances[sample];
    met->voxel_size = seen->voxel_size;
    met->instance = seen->actor;
    met->face = face - 1;
    // The point is just off the face. No texture depends on the depth, and shapes are made of sixteenths.
    const float3 above = point_in_frame(&seen->frame, planes_get(&all->to_sun.origins, sample));
    static const float3 outwards[6] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    const float3 inside = above - outwards[met->face] * (is_thin ? 0.04F : 0.5F);
    cell3 cell = __builtin_convertvector(inside, cell3);
    cell += __builtin_convertvector(cell, float3) > inside;
    met->point = above - __builtin_convertvector(cell, float3);
    for (uint32_t axis = 0; axis < 3; axis++) met->cell[axis] = cell[axis] + seen->frame.base[axis];
}

HOT bool is_thin(const actor *placed, const block_def *block) {
    return block_traits(block) & TRAIT_SHAPED && placed->shown->level == 0;
}

/// Gives the blocks among some samples their looks, unless they glow or are clear.
static void paint_blocks(lit_tile *all, const layer_share *share) {
    const lit_layer *seen = &all->job->lit->layers[share->number];
    const actor *placed = &all->job->set.actors.items[seen->actor];
    const karst_grid *grid = placed->aim.grid;
    const block_def *block = NULL;
    karst_voxel last = KARST_AIR, look = KARST_AIR;
    const uint32_t *skin = NULL; // Of the last cell, where the next sample mostly lies too.
    karst_ivec3 skinned = {0};
    bool is_textured = false;
    uint8_t samples[TILE_PIXELS];
    for (uint32_t i = 0, count = pixel_set_list(&share->samples, samples); i < count; i++) {
        const uint32_t sample = samples[i];
        const karst_voxel value = all->samples.values[sample];
        if (voxel_material(value)) continue;
        if (value != last) {
            block = kst_block_def(grid->blocks, last = value);
            skin = NULL;
            const bool is_plain = block && block->about.glow == 0 && block->about.render_class != KARST_TRANSPARENT;
            is_textured = is_plain && block_traits(block) & TRAIT_DETAILED && placed->shown->level == 0;
            look = is_plain && !is_textured ? karst_blocks_look(grid->blocks, value) : KARST_AIR;
        }
        if (is_thin(placed, block)) all->openness[sample] = 1; // As in around_meeting.
        if (is_textured) {
            meeting met;
            locate_sample(all, seen, sample, is_thin(placed, block), &met);
            const karst_ivec3 cell = {met.cell[0], met.cell[1], met.cell[2]};
            if (!skin || memcmp(&cell, &skinned, sizeof cell) != 0)
                skin = kst_skin_in_grid(grid, value, skinned = cell);
            look = kst_look_of_skin(grid->blocks, skin, met.face, (float[]){met.point[0], met.point[1], met.point[2]},
                                    all->job->set.milliseconds, &(uint32_t){0});
        }
        all->looks[sample] =
            look && !material_shows(grid->blocks, voxel_material(look)) ? look | KARST_RGB(0, 0, 0) : look;
    }
}

HOT float3 sample_ambient(lit_tile *all, const lit_layer *seen, uint32_t sample, const meeting *met) {
    const uint32_t face = met->face + 1;
    return ambient_light(all, met, float3_of(seen->sky[0][face], seen->sky[1][face], seen->sky[2][face]),
                         all->openness[sample]);
}

HOT bool sample_is_thin(const lit_tile *all, const lit_layer *seen, uint32_t sample) {
    const actor *placed = &all->job->set.actors.items[seen->actor];
    return seen->has_blocks && is_thin(placed, kst_block_def(placed->aim.grid->blocks, all->samples.values[sample]));
}

static void read_cache(lit_tile *all, const layer_share *share) {
    const lit_layer *seen = &all->job->lit->layers[share->number];
    const karst_blocks *blocks = all->job->set.actors.items[seen->actor].aim.grid->blocks;
    meeting met = {0};
    uint8_t samples[TILE_PIXELS];
    for (uint32_t i = 0, count = pixel_set_list(&share->samples, samples); i < count; i++) {
        const uint32_t sample = samples[i];
        const uint32_t material = voxel_material(all->looks[sample]);
        if (material != KARST_MATTE && (all->shows_mirrors || !opaque_material(blocks, material))) continue;
        met.flags = sample_is_thin(all, seen, sample) ? MET_THIN : 0U;
        locate_sample(all, seen, sample, met.flags, &met);
        planes_set(&all->ambient, sample, sample_ambient(all, seen, sample, &met));
    }
}

/// Starts the wave with some surveyed samples, whose first meetings and their light are known.
static void hand_to_wave(lit_tile *all, const pixel_set *surveyed) {
    lit_wave *wave = &all->wave;
    kst_lit_wave_join(all, surveyed);
    for (uint32_t joined = 0; joined < wave->count; joined++) {
        const uint32_t sample = wave->going[joined];
        const lit_layer *seen = layer_under(all, sample);
        meeting *met = &wave->met[joined];
        locate_sample(all, seen, sample, sample_is_thin(all, seen, sample), met);
        const karst_hit hit = {{met->cell[0], met->cell[1], met->cell[2]},
                               all->samples.values[sample],
                               .face = all->samples.faces[sample]};
        kst_stage_describe(&all->job->set, seen->actor, &hit, met->point, met);
        wave->sunlit[joined] = sun_share(&all->to_sun, sample);
        wave->ambient[joined] = has_face(met) ? sample_ambient(all, seen, sample, met) : ambient_in_view(all);
    }
}

HOT uint32_t first_in(const pixel_set *samples) {
    uint32_t row = 0;
    while (!samples->rows[row]) row++;
    return row * TILE_SIDE + lowest_bit(samples->rows[row]);
}

/// The samples that have no face, as the eye is in what they hit.
static pixel_set find_buried(const tile_samples *samples, const pixel_set *hits) {
    pixel_set buried = {{0}};
    uint32_t any = 0;
    for (uint32_t i = 0; i < TILE_PIXELS; i++) any |= samples->distances[i] == 0;
    for (uint32_t i = 0; any && i < TILE_PIXELS; i++)
        pixel_set_add(&buried, i, samples->faces[i] == KARST_FACE_NONE && pixel_set_has(hits, i));
    return buried;
}

/// Surveys the hits by layer, and takes them out of `rest`. Those on a layer with no frame are too rough to go on from.
static uint32_t survey_layers(lit_tile *all, pixel_set *rest, layer_share shares[TILE_PIXELS]) {
    const lit_plan *plan = all->job->lit;
    const pixel_set buried = find_buried(&all->samples, rest);
    uint32_t count = 0;
    all->to_sun.wanted = (pixel_set){{0}};
    memcpy(all->looks, all->samples.values, sizeof all->looks);
    for (pixel_set left = pixel_set_without(*rest, &buried); pixel_set_count(&left);) {
        const uint32_t number = all->samples.layers[first_in(&left)];
        const layer_share share = {number, plan->lanes->select(&all->samples, &left, number)};
        left = pixel_set_without(left, &share.samples);
        if (!plan->layers[number].has_frame) continue;
        *rest = pixel_set_without(*rest, &share.samples);
        plan->lanes->survey(all, number, &share.samples);
        if (plan->layers[number].has_blocks) paint_blocks(all, &share);
        if (all->job->cache) read_cache(all, &share);
        shares[count++] = share;
    }
    return count;
}

/// Lanes know only the whole sun or none.
static void add_dimmed_sun(lit_tile *all) {
    const stage *set = &all->job->set;
    uint8_t samples[TILE_PIXELS];
    for (uint32_t i = 0, count = pixel_set_list(&all->to_sun.dimmed, samples); i < count; i++) {
        const uint32_t sample = samples[i];
        const bool is_polished = !all->shows_mirrors && pixel_set_has(&all->polished.lit, sample);
        const float3 whole = is_polished ? planes_get(&all->polished.sunlit, sample)
                                         : linear_color(set->tables, all->looks[sample]) * set->day.sun *
                                               layer_under(all, sample)->facing[all->samples.faces[sample]];
        planes_set(&all->light, sample, planes_get(&all->light, sample) + whole * all->to_sun.shares[sample]);
    }
}

/// The first sample of the two by two that a sample is in.
HOT uint32_t leader_of(uint32_t sample) { return sample & ~(uint32_t)(TILE_SIDE | 1); }

HOT const karst_blocks *blocks_under(const lit_tile *all, uint32_t sample) {
    return all->job->set.actors.items[layer_under(all, sample)->actor].aim.grid->blocks;
}

/// Takes out of the wave's samples those on the same kind of clear face as their leader, whose light they are to share.
static pixel_set take_followers(const lit_tile *all, pixel_set *others) {
    const tile_samples *seen = &all->samples;
    pixel_set followers = {{0}};
    uint8_t samples[TILE_PIXELS];
    for (uint32_t i = 0, count = pixel_set_list(others, samples); i < count; i++) {
        const uint32_t sample = samples[i], leader = leader_of(sample);
        pixel_set_add(&followers, sample,
                      sample != leader && pixel_set_has(others, leader) &&
                          seen->values[sample] == seen->values[leader] &&
                          kst_render_class(blocks_under(all, sample), seen->values[sample]) == KARST_TRANSPARENT &&
                          seen->faces[sample] == seen->faces[leader]);
    }
    *others = pixel_set_without(*others, &followers);
    return followers;
}

static void light_followers(lit_tile *all, const pixel_set *followers) {
    uint8_t samples[TILE_PIXELS];
    for (uint32_t i = 0, count = pixel_set_list(followers, samples); i < count; i++)
        planes_set(&all->light, samples[i], planes_get(&all->light, leader_of(samples[i])));
}

void kst_lit_hits(lit_tile *all, pixel_set hits) {
    pixel_set rest = hits;
    const light_kernel *lanes = all->job->lit->lanes;
    layer_share shares[TILE_PIXELS];
    const uint32_t count = survey_layers(all, &rest, shares);
    kst_sun_rays_trace(all);
    pixel_set others = {{0}};
    for (uint32_t i = 0; i < count; i++) lanes->shade(all, shares[i].number, &shares[i].samples, &others);
    for (uint32_t i = 0; i < count && !all->shows_mirrors && pixel_set_count(&others); i++)
        lanes->polish(all, shares[i].number, &shares[i].samples, &others);
    add_dimmed_sun(all);
    const pixel_set followers = all->job->set.is_rough ? take_followers(all, &others) : (pixel_set){{0}};
    hand_to_wave(all, &others);
    const uint32_t ready = all->wave.count;
    kst_lit_wave_join(all, &rest);
    kst_lit_wave_follow(all, ready);
    if (all->job->set.is_rough) light_followers(all, &followers);
}

void kst_lit_samples(lit_tile *all, uint32_t x, uint32_t y) {
    const drawing *job = all->job;
    const uint32_t width = MIN(job->view.width - x, TILE_SIDE), height = MIN(job->view.height - y, TILE_SIDE);
    all->x = x;
    all->y = y;
    all->ray_count += (uint64_t)width * height;
    kst_composite_trace(&job->layers, x, y, WITH_DISTANCES | WITH_FACES, &all->samples);
    pixel_set shown;
    for (uint32_t row = 0; row < TILE_SIDE; row++) shown.rows[row] = (uint16_t)(row < height ? (1U << width) - 1 : 0);
    const pixel_set misses = job->lit->lanes->select(&all->samples, &shown, UINT32_MAX),
                    hits = pixel_set_without(shown, &misses);
    if (pixel_set_count(&misses)) kst_lit_sky(all, &misses);
    if (!pixel_set_count(&hits)) return;
    all->polished.lit = all->polished.reflecting = (pixel_set){{0}};
    kst_lit_hits(all, hits);
    if (pixel_set_count(&all->polished.reflecting)) kst_lit_mirrors(all);
    if (job->set.day.fog_density > 0) kst_lit_fog(all, &hits);
}
