package dev.daybits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.daybits.dev.RedisProcess;
import dev.daybits.model.Activity;
import dev.daybits.model.Event;
import dev.daybits.model.UserId;
import dev.daybits.testing.Api;
import dev.daybits.testing.Checks;
import dev.daybits.testing.Dumps;
import dev.daybits.testing.Service;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Opens a store of format 2. Every later release must pass this, so neither the dump nor these answers may change.
 * It holds this made-up history, all in 2021, under a rule {@code daily} with one freeze:
 *
 * <pre>
 * ann                  visits daily from 04-01 to 05-31, and signs in on all but 05-14 and 05-20, which is excused;
 *                      in Tokyo with a day start of 4; plan pro; premium; online
 * ESCAPED              visits on 04-01 and 05-20
 * Zoë {x}:1, erased    visit on 05-16; the second was erased
 * 70001 to 70004       visit on 05-16; the first came before their page did
 * 4294967295           visits and purchases on 05-16; plan free
 * GUESTS               visit on 05-12
 * PAGED                visit on 05-10, and reach into a second block; 34406400 also on 05-18, whose block is packed
 * LATE                 visit on 05-11, after the first lane had run out of room
 * </pre>
 *
 * It was rolled up to 05-31, which expired the days up to 04-10. After that, 70001 was given a visit on 05-30, and May
 * was counted, which sealed it.
 */
class SecondFormatIT {
    private static final String ESCAPED = "090a1b00-5a47-4d09-9c63-7e1f0a2b4d1b";
    private static final List<String> GUESTS = IntStream.range(0, 100)
            .boxed()
            .flatMap(n -> Stream.of("guest-" + n, new UUID(n, n).toString(), "" + (900_000_000 + 4_099 * n)))
            .toList();
    private static final List<String> PAGED = IntStream.range(4, 4 * 2_101)
            .mapToObj(n -> "" + (n / 4 * 16_384 + n % 4))
            .toList();
    private static final List<String> LATE = IntStream.range(0, 64)
            .boxed()
            .flatMap(n -> Stream.of("late-" + n, "" + (50_000_000 + 256 * n)))
            .toList();
    private static final int IN_MAY = 8_836;

    @Test
    void itAnswersAsItDidAndGoesOn() throws IOException {
        RedisProcess redis = Dumps.serve(2);
        try (Service service = Service.start(Service.on(redis))) {
            usersAreWhereTheyWere(service.api());
            answersAsItDid(service.api());
            goesOn(service.api());
            usersAreWhereTheyWere(service.api());
            assertThat(new Checks(service.api()).check()).isEmpty();
        } finally {
            redis.kill();
        }
    }

    private static void answersAsItDid(Api api) {
        api.get("compute-streak?userId=ann&rule=daily&date=2021-05-31")
                .has("{'current':59,'freezes':0,'endsAt':'2021-06-01T19:00:00Z'}");
        api.get("export-user?userId=ann")
                .has("{'zone':'Asia/Tokyo','dayStart':4,'flags':['premium'],'expired':{'visit':'2021-04-10'}}");
        api.get("count-online").has("{'count':1}");
        api.get("count-day?activity=purchase&date=2021-05-16").has("{'count':1}");
        api.get("count-active?period=2021-05&by=plan")
                .has(
                        "{'groups':[{'value':'free','count':1},{'value':'pro','count':1},{'value':null,'count':%d}]}",
                        IN_MAY - 2);
        api.get("count-day?date=2021-04-01").has("{'count':2}");
        api.get("was-active?userId=ann&date=2021-04-10").isProblem(410, "day-expired", "2021-04-10");
        assertThat(api.get("compute-lifecycle?from=2021-05-20&to=2021-05-20")
                        .ok()
                        .findValuesAsText("resurrected"))
                .containsExactly("1");
        api.get("daily-report?from=2021-05-16&to=2021-05-16")
                .has("{'days':[{'date':'2021-05-16','active':7,'active7':8835,'active30':8835,"
                        + "'streaks':{'2':1,'3':1,'7':1,'14':1,'30':1},'stale':false}]}");
        assertThat(api.get("daily-report?from=2021-05-29&to=2021-05-31").ok().findValuesAsText("stale"))
                .containsExactly("false", "true", "true");
    }

    private static void goesOn(Api api) {
        api.get("count-active?period=2021-05").has("{'count':%d}", IN_MAY);
        // A newcomer who was given a place that is taken would not add to the count.
        visit(
                api,
                IntStream.range(0, 256)
                        .boxed()
                        .flatMap(n -> Stream.of("new-" + n, "" + (256 * n + 9)))
                        .toList(),
                25);
        api.get("count-active?period=2021-05").has("{'count':%d}", IN_MAY + 512);
        api.post("record-sign-in", "{'userId':'ann','date':'2021-06-01'}").has("{'changed':true,'streak':12}");
    }

    private static void usersAreWhereTheyWere(Api api) {
        visited(api, PAGED, 10);
        visited(api, LATE, 11);
        visited(api, GUESTS, 12);
        visited(api, List.of("Zoë {x}:1", "70001", "70002", "70003", "70004", "4294967295"), 16);
        visited(api, List.of("34406400"), 18);
        visited(api, List.of(ESCAPED), 20);
    }

    /** Their offsets lead to them, and they to their offsets. */
    private static void visited(Api api, List<String> ids, int dayOfMay) {
        assertThat(api
                        .list(
                                "'all':[{'from':'2021-05-%1$d','to':'2021-05-%1$d'}]".formatted(dayOfMay),
                                10_000,
                                () -> {})
                        .stream()
                        .sorted())
                .isEqualTo(
                        Stream.concat(ids.stream(), Stream.of("ann")).sorted().toList());
        assertThat(visit(api, ids, dayOfMay)).isZero();
    }

    private static long visit(Api api, List<String> ids, int dayOfMay) {
        return api.record(ids.stream()
                .map(id -> new Event(new UserId(id), Activity.VISIT, LocalDate.of(2021, 5, dayOfMay)))
                .toList());
    }
}
