package dev.daybits.store.facts;

import dev.daybits.keys.Place;
import dev.daybits.model.Definitions;
import dev.daybits.store.lanes.Job;
import dev.daybits.store.redis.Script;
import dev.daybits.store.users.Reliance;
import io.vertx.core.json.JsonObject;
import io.vertx.redis.client.Response;
import java.util.Optional;

/** Carries out a {@link Reading}. */
final class ReadJob extends Job<Snapshot> {
    private static final Script SCRIPT = Script.named("facts/read");

    private final Reading reading;
    private final Optional<Place> place;

    ReadJob(Reading reading, Optional<Place> place) {
        super(SCRIPT, reading.lane());
        this.reading = reading;
        this.place = place;
    }

    @Override
    protected JsonObject arguments() {
        JsonObject job = reading.describe(this).put("guarded", reading.purpose() == Reading.Purpose.WRITE);
        place.ifPresent(guessed -> job.mergeIn(Reliance.on(this, guessed)));
        return job;
    }

    @Override
    protected Snapshot read(Response reply) {
        return new Snapshot(reading, reply.iterator());
    }

    @Override
    protected Optional<Definitions> plannedWith() {
        return Optional.of(reading.definitions());
    }
}
