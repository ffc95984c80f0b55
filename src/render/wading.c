// The scalar ends of wading: rays into their actors, leaves into masks, and ways out into meetings.
#include "render/wading.h"

uint64_t kst_wading_cells(const stage *set, occlusion_memory *memory, uint32_t number, cell3 cell, karst_voxel value) {
    const node leaf = kst_remembered_leaf(set, memory, number, cell);
    const karst_voxel single = leaf.record ? leaf_single_value(leaf) : KARST_AIR;
    uint64_t cells = is_same_medium(value, single) ? record_mask(leaf.record) : 0;
    for (uint64_t left = leaf.record && !single ? record_mask(leaf.record) : 0; left;) {
        const uint32_t at = take_bit(&left);
        cells |= (uint64_t)is_same_medium(value, leaf_value(leaf, at)) << at;
    }
    return cells;
}

HOT uint32_t tag_of(waders *room, const medium *inside) {
    // The shades of one medium share a tag.
    const karst_voxel value = voxel_material(inside->value) ? inside->value | 0xFFFFFF : inside->value;
    wading_tag *known = &room->tags[(value + inside->instance * 0x632BE5ABU) * 0x9E3779B9U >> (32 - WADING_TAG_BITS)];
    if (known->value != value || known->actor != inside->instance)
        *known = (wading_tag){value, inside->instance, ++room->last_tag};
    return known->tag;
}

/// False if the ray starts too far from the eye for a frame.
HOT bool add_wader(waders *room, uint32_t slot, const actor *placed, const stage_ray *ray) {
    const float3 start = point_in_frame(&placed->frame, ray->origin);
    if (!placed->has_frame || !(float3_largest(float3_abs(start)) < WADING_REACH)) return false;
    const float3 direction = direction_in_actor(placed, ray->direction);
    cell3 cell = __builtin_convertvector(start, cell3);
    cell += __builtin_convertvector(cell, float3) > start;
    const float3 point = start - __builtin_convertvector(cell, float3);
    for (uint32_t axis = 0; axis < 3; axis++) {
        room->cell[axis][slot] = cell[axis] + placed->frame.base[axis];
        room->point[axis][slot] = point[axis];
        room->direction[axis][slot] = direction[axis];
    }
    room->value[slot] = ray->inside->value;
    room->actor[slot] = ray->inside->instance;
    room->tag[slot] = tag_of(room, ray->inside);
    return true;
}

/// The cell that was read last, where the next ray mostly ends too.
typedef struct last_read {
    int32_t cell[3], actor;
    karst_voxel value;
} last_read;

HOT karst_voxel value_at_end(const stage *set, occlusion_memory *memory, const waders *room, uint32_t slot,
                             last_read *last) {
    const int32_t x = room->cell[0][slot], y = room->cell[1][slot], z = room->cell[2][slot],
                  number = (int32_t)room->actor[slot];
    if ((x ^ last->cell[0]) | (y ^ last->cell[1]) | (z ^ last->cell[2]) | (number ^ last->actor)) {
        const node leaf = kst_remembered_leaf(set, memory, (uint32_t)number, (cell3){x, y, z});
        const uint32_t cell = (uint32_t)((x & 3) | (y & 3) << 2 | (z & 3) << 4);
        const bool is_solid = leaf.record && record_mask(leaf.record) >> cell & 1;
        *last = (last_read){{x, y, z}, number, is_solid ? leaf_value(leaf, cell) : KARST_AIR};
    }
    return last->value;
}

void kst_wade(const stage *set, wade_fn *wade, occlusion_memory *memory, waders *room, const stage_ray *rays,
              uint32_t count, meeting *met) {
    uint8_t owners[TILE_PIXELS];
    uint32_t size = 0;
    if (room->last_tag + count > UINT16_MAX) memset(room, 0, sizeof *room);
    for (uint32_t i = 0; i < count; i++) {
        if (!rays[i].inside->value) continue;
        if (add_wader(room, size, &set->actors.items[rays[i].inside->instance], &rays[i])) {
            owners[size++] = (uint8_t)i;
        } else {
            kst_stage_leave(set, &rays[i], 0, &met[i]);
        }
    }
    wade(set, memory, room, size);
    last_read last = {.actor = -1};
    for (uint32_t i = 0; i < size; i++) {
        if (room->axis[i] == NO_AXIS) {
            kst_stage_leave(set, &rays[owners[i]], room->time[i], &met[owners[i]]);
            continue;
        }
        const way_out found = {room->time[i],
                               room->axis[i],
                               value_at_end(set, memory, room, i, &last),
                               {room->cell[0][i], room->cell[1][i], room->cell[2][i]}};
        kst_stage_describe_end(set, &rays[owners[i]], &found,
                               float3_of(room->point[0][i], room->point[1][i], room->point[2][i]), &met[owners[i]]);
    }
}
