// A picture at full quality, made in slices that are short enough to fit between events.
#ifndef STUDIO_VIEW_EXPOSURE_H
#define STUDIO_VIEW_EXPOSURE_H

#include "subject.h"
#include "tracer.h"

/// Start from zeros and a purpose. It goes in passes, each of which is better than the last.
typedef struct exposure {
    purpose use;
    canvas sheet;
    uint64_t generation; ///< The tracer's, when it began.
    uint32_t pass;
    uint32_t frames;            ///< Of the cache, in this pass.
    uint32_t row;               ///< Where the next slice begins.
    uint32_t paths, pass_paths; ///< A pixel: of the passes before, and of this one.
    double row_cost;            ///< Seconds a row, for one sample a pixel; 0 if not known.
    double bounced_cost;        ///< Seconds a pixel that the first pass in `lit` took.
    bool has_news;              ///< `sheet` is whole, and better than it was. Whoever shows it clears this.
    bool is_done, has_failed;
} exposure;

static inline bool exposure_is_whole(const exposure *slow) { return slow->is_done && !slow->has_failed; }

/// For another subject.
void exposure_restart(exposure *slow, const tracer *rays);

/// Does one slice.
karst_status exposure_advance(exposure *slow, tracer *rays, const subject *shown);

/// From 0 to 1.
double exposure_progress(const exposure *slow, const subject *shown);

#endif
