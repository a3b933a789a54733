package dev.daybits.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.daybits.model.Activity;
import dev.daybits.model.Event;
import dev.daybits.model.UserId;
import dev.daybits.model.time.DayRange;
import dev.daybits.testing.Answer;
import dev.daybits.testing.PlainModel;
import dev.daybits.testing.ServiceTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

abstract class RollupContract extends ServiceTest {
    private static final DayRange DAYS = new DayRange(day("2021-01-01"), day("2021-03-10"));

    private final Random random = new Random(1);
    private final List<UserId> users = PlainModel.population(random, 40);
    private final PlainModel model = new PlainModel();

    @BeforeEach
    void fill() {
        List<Event> events = new ArrayList<>(PlainModel.habits(random, Activity.SIGN_IN, users, DAYS));
        events.addAll(daily("devoted", Activity.SIGN_IN, "2021-01-01", "2021-03-10"));
        model.with(events);
        api.record(events);
    }

    @Test
    void itCatchesUpOnceAndThenHasNothingToDo() {
        api.post("rollup-streaks", "{'date':'2021-01-10'}").has("{'written':10,'done':true}");
        api.post("rollup-streaks", "{'date':'2021-03-10'}").has("{'written':59,'done':true}");
        api.post("rollup-streaks", "{'date':'2021-03-10'}").has("{'written':0,'done':true}");
        reportsMatchTheModel();
    }

    @Test
    void aSwapThatLeavesTheCountAloneMakesThirtyDaysStale() {
        rollUp();
        change(new Event(new UserId("devoted"), Activity.SIGN_IN, day("2021-02-01")), false);
        change(new Event(new UserId("newcomer"), Activity.SIGN_IN, day("2021-02-01")), true);

        assertThat(report().ok().get("days"))
                .filteredOn(row -> row.get("stale").asBoolean())
                .extracting(row -> day(row.get("date").asText()))
                .isEqualTo(new DayRange(day("2021-02-01"), day("2021-03-02")).dates());
        api.post("rollup-streaks", "{'date':'2021-03-10'}").has("{'written':30,'done':true}");
        reportsMatchTheModel();
    }

    @Test
    void rollupsThatRaceWithEachOtherAndWithWritesEndRight() {
        var writing = new AtomicBoolean(true);
        ExecutorService threads = Executors.newFixedThreadPool(2);
        List<CompletableFuture<Void>> rollups = IntStream.range(0, 2)
                .mapToObj(unused -> CompletableFuture.runAsync(
                        () -> {
                            do {
                                rollUp();
                            } while (writing.get());
                        },
                        threads))
                .toList();
        for (int i = 0; i < 60; i++) {
            change(
                    new Event(PlainModel.pick(random, users), Activity.SIGN_IN, PlainModel.pick(random, DAYS.dates())),
                    random.nextBoolean());
        }
        writing.set(false);
        rollups.forEach(CompletableFuture::join);
        threads.shutdown();
        rollUp();
        reportsMatchTheModel();
    }

    @Test
    void fromLeavesEarlierDaysAlone() {
        api.post("rollup-streaks", "{'from':'2021-03-09','date':'2021-03-10'}").has("{'written':2,'done':true}");
        report().has("{'days':%s}", model.reports(Activity.SIGN_IN, DayRange.endingOn(DAYS.to(), 2)));
        api.post("rollup-streaks", "{'from':'2021-03-11','date':'2021-03-10'}").isInvalid("from");
        api.post("rollup-streaks", "{'date':'2999-01-01'}").isProblem(400, "future-day", "date");
    }

    @Test
    void aStrayDayCostsOnlyTheThirtyReportsThatItReaches() {
        var stray = new Event(new UserId("no-clock"), Activity.SIGN_IN, day("1970-01-01"));
        change(stray, true);
        api.post("rollup-streaks", "{'date':'2021-03-10'}").has("{'written':%d,'done':true}", DAYS.length() + 30);
        reportsMatchTheModel();
        reportsMatchTheModel("1970-01-01", "1970-03-01");
        reportsMatchTheModel("1999-12-01", "2000-01-31");

        change(stray, false);
        api.post("rollup-streaks", "{'date':'2021-03-10'}").has("{'written':30,'done':true}");
        api.post("rollup-streaks", "{'date':'2021-03-10'}").has("{'written':0,'done':true}");
        reportsMatchTheModel("1970-01-01", "1970-03-01");
    }

    @Test
    void aStrayDayThatWasRemovedCostsNothing() {
        var stray = new Event(new UserId("no-clock"), Activity.SIGN_IN, day("1970-01-01"));
        change(stray, true);
        change(stray, false);
        api.post("rollup-streaks", "{'date':'2021-03-10'}").has("{'written':%d,'done':true}", DAYS.length());
        reportsMatchTheModel();
    }

    @Test
    void aQuietDayHasARowOnceItIsRolledUpAndGoesStaleLikeAnother() {
        api.post("rollup-streaks", "{'from':'2020-06-01','date':'2020-06-10'}").has("{'written':0,'done':true}");
        api.post("rollup-streaks", "{'from':'2020-08-01','date':'2020-08-01'}").has("{'written':0,'done':true}");
        String summer = "daily-report?from=2020-05-01&to=2020-07-31&activity=sign-in";
        api.get(summer).has("{'days':%s}", model.reports(Activity.SIGN_IN, DayRange.endingOn(day("2020-06-10"), 10)));

        change(new Event(new UserId("late"), Activity.SIGN_IN, day("2020-06-09")), true);
        assertThat(api.get(summer).ok().get("days"))
                .filteredOn(row -> row.get("stale").asBoolean())
                .extracting(row -> row.get("date").asText())
                .containsExactly("2020-06-09", "2020-06-10");
        api.post("rollup-streaks", "{'date':'2020-07-31'}").has("{'written':30,'done':true}");
        reportsMatchTheModel("2020-06-01", "2020-08-01");
    }

    @Test
    void lostReportsAreGoneRatherThanMissing() {
        rollUp();
        lose("*:reports:sign-in");
        report().isProblem(410, "bitmap-lost", "reports:sign-in");
        api.post("rollup-streaks", "{'date':'2021-03-10'}").isProblem(410, "bitmap-lost", "reports:sign-in");
    }

    @Test
    void itTrimsWhatGrew() {
        spreadOverLanes();
        for (int pages : List.of(100, 140)) {
            api.record(IntStream.range(0, pages)
                    .boxed()
                    .flatMap(page -> IntStream.range(0, 4).mapToObj(user -> page * 64 * 256 + 63 * 256 + user))
                    .flatMap(user -> daily(user, Activity.SIGN_IN, "2020-12-31", "2020-12-31").stream())
                    .toList());
        }
        for (String pattern : List.of("*:day:sign-in:2020-12-31:*", "*:calendar:2020-12:*")) {
            assertThat(memory(pattern)).isGreaterThan(length(pattern) * 3 / 2);
        }
        rollUp();
        for (String pattern : List.of("*:day:sign-in:2020-12-31:*", "*:calendar:2020-12:*")) {
            assertThat(memory(pattern)).isLessThan(length(pattern) * 4 / 3);
        }
        api.get("sign-in-calendar?userId=16128&month=2020-12").has("{'days':[31]}");
    }

    @Test
    void aLostDayFailsItRatherThanGivingASmallerNumber() {
        lose("*:day:sign-in:2021-02-01:*");
        api.post("rollup-streaks", "{'date':'2021-03-10'}").isProblem(410, "bitmap-lost", "2021-02-01");
    }

    private void change(Event event, boolean signedIn) {
        api.post(
                        signedIn ? "record-sign-in" : "remove-sign-in",
                        "{'userId':'%s','date':'%s'}",
                        event.user(),
                        event.date())
                .has("{'changed':%b}", signedIn ? model.add(event) : model.remove(event));
    }

    private void rollUp() {
        api.rollUp("{'date':'2021-03-10'}");
    }

    private Answer report() {
        return api.get("daily-report?from=2021-01-01&to=2021-12-31&activity=sign-in");
    }

    private void reportsMatchTheModel() {
        report().has("{'days':%s}", model.reports(Activity.SIGN_IN, DAYS));
    }

    private void reportsMatchTheModel(String from, String to) {
        api.get("daily-report?activity=sign-in&from=" + from + "&to=" + to)
                .has("{'days':%s}", model.reports(Activity.SIGN_IN, new DayRange(day(from), day(to))));
    }
}
