package dev.daybits.store.erasure;

import dev.daybits.keys.Address;
import dev.daybits.keys.Entries;
import dev.daybits.keys.LaneKeys;
import dev.daybits.store.lanes.Job;
import dev.daybits.store.redis.Script;
import io.vertx.core.json.JsonObject;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.Optional;

/** Deletes an id that stands alone, and keeps the list of offsets that have lost their id but not yet their bits. */
final class RetireJob extends Job<RetireJob.Retired> {
    private static final Script SCRIPT = Script.named("erasure/retire");

    record Retired(boolean hadId, List<Integer> offsets) {}

    private final Optional<Address> id;
    private final List<Integer> swept;

    RetireJob(LaneKeys lane, Optional<Address> id, List<Integer> swept) {
        super(SCRIPT, lane);
        this.id = id;
        this.swept = swept;
    }

    @Override
    protected JsonObject arguments() {
        JsonObject job = JsonObject.of(
                "names",
                declare(lane.names()),
                "swept",
                swept.stream().map(String::valueOf).toList());
        id.ifPresent(address -> job.put("entry", attach(Entries.alone(address))));
        return job;
    }

    @Override
    protected Retired read(Response reply) {
        return new Retired(
                reply.get(0).toBoolean(),
                reply.stream().skip(1).map(Response::toInteger).toList());
    }
}
