// The quick picture that follows each change at once.
#ifndef STUDIO_VIEW_DRAFT_H
#define STUDIO_VIEW_DRAFT_H

#include "subject.h"
#include "tracer.h"

/// Zeros know nothing yet.
typedef struct draft {
    canvas sheet;
    /// Seconds a pixel of late, without bounce light and with it; 0 if not known.
    double plain_cost, bounced_cost;
    bool has_bounce_light;
} draft;

/// Draws as many pixels as a fluid frame has time for. `is_edit` allows longer, to keep the light as it was.
karst_status draft_draw(draft *quick, tracer *rays, const subject *shown, bool is_edit);

#endif
