package dev.daybits.store.query;

import dev.daybits.keys.Lane;

/** Takes the size of one of some sets among some users of one lane. */
@FunctionalInterface
interface Sink {
    void add(Lane lane, int set, long users);
}
