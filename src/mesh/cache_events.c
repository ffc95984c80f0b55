// Events are not stored: one is due wherever an entry's mesh is not the one that the host has, so they merge by
// themselves and need no memory.
#include "mesh/cache.h"

static void join_ring(karst_mesh_cache *cache, uint32_t slot) {
    cache_entry *head = entry_at(cache, NO_ENTRY), *entry = entry_at(cache, slot);
    entry->previous = head->previous;
    entry->next = NO_ENTRY;
    entry_at(cache, head->previous)->next = slot;
    head->previous = slot;
}

static void leave_ring(karst_mesh_cache *cache, const cache_entry *entry) {
    entry_at(cache, entry->previous)->next = entry->next;
    entry_at(cache, entry->next)->previous = entry->previous;
}

void kst_events_offer(karst_mesh_cache *cache, uint32_t slot, karst_mesh *mesh) {
    cache_entry *entry = entry_at(cache, slot);
    const bool was_due = entry->mesh != entry->shown, is_due = mesh != entry->shown;
    if (was_due) karst_mesh_destroy(entry->mesh);
    entry->mesh = mesh;
    if (is_due && !was_due) join_ring(cache, slot);
    if (was_due && !is_due) leave_ring(cache, entry);
}

static karst_section_change change_due(const cache_entry *entry) {
    if (!entry->mesh) return KARST_SECTION_REMOVED;
    return entry->shown ? KARST_SECTION_REPLACED : KARST_SECTION_ADDED;
}

bool karst_mesh_cache_poll(karst_mesh_cache *cache, karst_mesh_event *event) {
    const uint32_t slot = cache && event ? entry_at(cache, NO_ENTRY)->next : NO_ENTRY;
    if (slot == NO_ENTRY) return false;
    cache_entry *entry = entry_at(cache, slot);
    *event = (karst_mesh_event){.id = entry->id,
                                .revision = entry->installed,
                                .profile = {entry->profile},
                                .mesh = entry->mesh,
                                .change = change_due(entry),
                                .level = entry->level};
    leave_ring(cache, entry);
    karst_mesh_destroy(entry->shown);
    entry->shown = entry->mesh;
    kst_entry_recycle(cache, slot);
    return true;
}
