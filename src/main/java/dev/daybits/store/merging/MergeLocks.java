package dev.daybits.store.merging;

import dev.daybits.keys.Address;
import dev.daybits.keys.LaneKeys;
import dev.daybits.model.Budget;
import dev.daybits.model.UserId;
import dev.daybits.store.lanes.Job;
import dev.daybits.store.lanes.Lanes;
import dev.daybits.store.redis.Digests;
import dev.daybits.store.redis.Script;
import io.vertx.core.json.JsonObject;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Lets one merge at a time have a user. Otherwise two that go opposite ways would each copy, and then erase both. A
 * repeat of the same merge gets in at once, so a call that was killed keeps only other merges waiting.
 */
@Singleton
class MergeLocks {
    /** Outlasts any call. */
    private static final Duration LIFE = Budget.CALL_TIME.plusSeconds(10);

    private static final Duration PAUSE = Duration.ofMillis(5);

    private final Lanes lanes;

    MergeLocks(Lanes lanes) {
        this.lanes = lanes;
    }

    /** Blocks. */
    <T> T holding(UserId from, UserId into, Supplier<T> merge) {
        String holder = digest(from) + digest(into);
        List<LockJob> taken = new ArrayList<>();
        try {
            // All take them in one order, so that no two wait for each other.
            for (UserId user : Stream.of(from, into)
                    .sorted(Comparator.comparing(UserId::text))
                    .toList()) {
                LaneKeys lane = lanes.of(Address.of(user).home());
                String key = lane.merging(digest(user));
                while (!lanes.await(new LockJob(lane, key, holder, LIFE))) {
                    LockSupport.parkNanos(PAUSE.toNanos());
                }
                taken.add(new LockJob(lane, key, holder, Duration.ZERO));
            }
            return merge.get();
        } finally {
            taken.forEach(release -> lanes.run(release)
                    .onFailure()
                    .recoverWithItem(false)
                    .await()
                    .indefinitely());
        }
    }

    private static String digest(UserId user) {
        return HexFormat.of().formatHex(Digests.sha1(user.text()));
    }

    private static final class LockJob extends Job<Boolean> {
        private static final Script SCRIPT = Script.named("merging/lock");

        private final String key;
        private final String holder;
        private final Duration life;

        LockJob(LaneKeys lane, String key, String holder, Duration life) {
            super(SCRIPT, lane);
            this.key = key;
            this.holder = holder;
            this.life = life;
        }

        @Override
        protected JsonObject arguments() {
            return JsonObject.of("key", declare(key), "holder", holder, "seconds", life.toSeconds());
        }

        @Override
        protected Boolean read(Response reply) {
            return reply.toBoolean();
        }
    }
}
