package dev.daybits.store.query;

import dev.daybits.store.redis.Throttle;

/**
 * How hard queries of one kind press Redis. Another caller waits for the steps that are in flight.
 *
 * @param readsPerStep blocks of a small program share a step up to so many reads
 * @param scriptSeconds a program is split if one block would take longer, by the estimate
 * @param hurries whether bitmaps are fetched just to save time, which holds up the service's other calls
 */
record Pace(Throttle throttle, int readsPerStep, double scriptSeconds, boolean hurries) {
    static final int STEPS_AT_ONCE = 4;

    /** For one that a caller waits for. */
    static Pace brisk() {
        return new Pace(new Throttle(STEPS_AT_ONCE), 300, 3e-3, true);
    }

    static Pace gentle() {
        return new Pace(new Throttle(1), 100, 1e-3, false);
    }
}
