package dev.daybits.store.kept;

import dev.daybits.config.Settings;
import dev.daybits.keys.Lane;
import dev.daybits.keys.LaneKeys;
import dev.daybits.model.Activity;
import dev.daybits.store.lanes.Gone;
import dev.daybits.store.lanes.Job;
import dev.daybits.store.lanes.Lanes;
import dev.daybits.store.redis.Script;
import io.vertx.core.json.JsonObject;
import io.vertx.redis.client.Response;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Seals finished days for queries, and deletes what they have kept. Its methods block. */
@Singleton
public class Shelves {
    private static final Script SEAL = Script.named("kept/seal");

    private final Lanes lanes;
    private final Settings settings;
    private final Clock clock;

    Shelves(Lanes lanes, Settings settings, Clock clock) {
        this.lanes = lanes;
        this.settings = settings;
        this.clock = clock;
    }

    /** For one query. */
    public Shelf open() {
        LocalDate today = settings.clock().dateOf(clock.instant());
        return new Shelf(today, activity -> seals(activity, today));
    }

    /** Every key that may hold something of an activity's in one block. */
    public static List<String> keys(LaneKeys lane, Activity activity, int block) {
        return Stream.concat(
                        Stream.of(lane.shelf(activity, block)),
                        Window.SLOTS.stream().map(slot -> lane.kept(activity, slot, block)))
                .toList();
    }

    /** Empty if a ledger is lost, as a query may not need it. */
    private Optional<Seals> seals(Activity activity, LocalDate today) {
        try {
            List<Response> found =
                    Lanes.await(lanes.fields(lanes.all(), lane -> lane.ledger(activity), List.of("seals")));
            var byLane = new ArrayList<>(found.stream()
                    .map(fields -> Objects.toString(fields.get(1), ""))
                    .toList());
            List<Lane> behind = Lane.ALL.stream()
                    .filter(lane -> found.get(lane.index()).get(0) != null
                            && !Seals.coverAllBefore(byLane.get(lane.index()), today))
                    .toList();
            if (!behind.isEmpty()) {
                Iterator<String> sealed = Lanes.await(lanes.runAll(behind.stream()
                                .map(lane -> new SealJob(lanes.of(lane), activity, today))
                                .toList()))
                        .iterator();
                behind.forEach(lane -> byLane.set(lane.index(), sealed.next()));
            }
            return Optional.of(new Seals(byLane, behind));
        } catch (Gone lost) {
            return Optional.empty();
        }
    }

    private static final class SealJob extends Job<String> {
        private final Activity activity;
        private final LocalDate today;

        SealJob(LaneKeys lane, Activity activity, LocalDate today) {
            super(SEAL, lane);
            this.activity = activity;
            this.today = today;
        }

        @Override
        protected JsonObject arguments() {
            return JsonObject.of("ledger", declare(lane.ledger(activity)), "day", today.toString());
        }

        @Override
        protected String read(Response reply) {
            return reply.toString();
        }
    }
}
