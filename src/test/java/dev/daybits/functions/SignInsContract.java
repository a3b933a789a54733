package dev.daybits.functions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.daybits.model.Activity;
import dev.daybits.model.Event;
import dev.daybits.model.UserId;
import dev.daybits.model.time.DayRange;
import dev.daybits.testing.PlainModel;
import dev.daybits.testing.ServiceTest;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class SignInsContract extends ServiceTest {
    @Test
    void aMakeUpSignInJoinsTwoRunsAcrossALeapDay() {
        api.record(daily(7, Activity.SIGN_IN, "2024-02-27", "2024-02-28"));
        api.record(daily(7, Activity.SIGN_IN, "2024-03-01", "2024-03-02"));
        api.post("record-sign-in", "{'userId':7,'at':'2024-03-01T03:00:00Z','zone':'America/Los_Angeles'}")
                .has("{'date':'2024-02-29','changed':true,'streak':5}");

        api.get("compute-streak?userId=7&date=2024-03-03")
                .has("{'current':5,'currentStart':'2024-02-27','signedInToday':false,'totalDays':5}");
        api.get("compute-streak?userId=7&date=2024-03-04")
                .has(
                        "{'current':0,'currentStart':null,'longest':5,'longestStart':'2024-02-27','longestEnd':'2024-03-02'}");
        api.get("first-sign-in?userId=7&month=202402").has("{'day':27,'date':'2024-02-27'}");
        api.get("first-sign-in?userId=7&month=2024-01").has("{'day':null,'date':null}");
        api.get("sign-in-calendar?userId=7&month=2024-02").has("{'days':[27,28,29],'count':3}");
        api.get("count-day?date=2024-02-29").has("{'count':0}");
    }

    @Test
    void oneOfManyRacingSignInsOfANewUserWins() {
        ExecutorService callers = Executors.newFixedThreadPool(16);
        List<CompletableFuture<JsonNode>> replies = IntStream.range(0, 16)
                .mapToObj(unused -> CompletableFuture.supplyAsync(
                        () -> api.post("record-sign-in", "{'userId':'racer','date':'2021-05-16'}")
                                .ok(),
                        callers))
                .toList();
        assertThat(replies)
                .filteredOn(reply -> reply.join().get("changed").asBoolean())
                .hasSize(1);
        callers.shutdown();
        api.get("count-day?date=2021-05-16&activity=sign-in").has("{'count':1}");
    }

    @Test
    void aLostCalendarIsGoneAndNothingIsHalfWritten() {
        api.record(daily(7, Activity.SIGN_IN, "2021-05-15", "2021-05-15"));
        lose("*:calendar:*");
        api.get("compute-streak?userId=7").isProblem(410, "bitmap-lost", "calendar:2021-05");
        api.post("record-sign-in", "{'userId':7,'date':'2021-05-16'}")
                .isProblem(410, "bitmap-lost", "calendar:2021-05");
        api.get("count-day?date=2021-05-16&activity=sign-in").has("{'count':0}");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void randomHistoriesMatchThePlainModel(int seed) {
        var random = new Random(seed);
        var days = new DayRange(day("2019-12-01"), day("2020-03-10"));
        List<UserId> users = PlainModel.population(random, 80);
        List<Event> events = PlainModel.habits(random, Activity.SIGN_IN, users, days);
        var model = new PlainModel().with(events);
        assertThat(api.record(events)).isEqualTo(events.size());

        for (int round = 0; round < 40; round++) {
            UserId user = PlainModel.pick(random, users);
            LocalDate date = PlainModel.pick(random, days.dates());
            var event = new Event(user, Activity.SIGN_IN, date);
            String request = "{'userId':'%s','date':'%s'}".formatted(user, date);
            if (random.nextBoolean()) {
                api.post("record-sign-in", request)
                        .has(
                                "{'changed':%b,'streak':%d}",
                                model.add(event), model.run(user, date, -1) + model.run(user, date, 1) - 1);
            } else {
                api.post("remove-sign-in", request).has("{'changed':%b}", model.remove(event));
            }
            api.post("compute-streak", request).has("{'current':%d}", model.currentStreak(user, date));
            int length = PlainModel.pick(random, List.of(1, 2, 16, 17, 32, 70));
            api.post("count-streak", "{'days':%d,'date':'%s'}", length, date)
                    .has(
                            "{'count':%d}",
                            model.every(Activity.SIGN_IN, DayRange.endingOn(date, length))
                                    .size());
        }
        assertThat(keys("*:scratch:*")).isEmpty();
    }

    @Test
    void aSignInMeasuresARunOfAnyLengthBothWays() {
        api.record(daily("ann", Activity.SIGN_IN, "2015-01-31", "2020-02-28"));
        api.record(daily("ann", Activity.SIGN_IN, "2020-03-01", "2020-05-31"));
        String signIn = "{'userId':'ann','date':'%s'}";

        api.post("record-sign-in", signIn, "2020-04-30").has("{'changed':false,'streak':92}");
        api.post("record-sign-in", signIn, "2020-06-02").has("{'changed':true,'streak':1}");
        api.post("record-sign-in", signIn, "2020-02-29").has("{'changed':true,'streak':1948}");
        api.post("record-sign-in", signIn, "2020-06-01").has("{'changed':true,'streak':1950}");
        api.post("record-sign-in", signIn, "2015-01-30").has("{'changed':true,'streak':1951}");
        api.post("record-sign-in", "{'userId':'ann','date':'2015-01-30','requestId':'a'}")
                .has("{'streak':1951}");
    }

    /** One user in each of many pages of one lane, so that it spans blocks and segments of unequal length. */
    @Test
    void aLaneThatOutgrowsABlockKeepsItsUsersApart() {
        List<Long> ids = LongStream.range(0, 2_300)
                .map(page -> page * 64 * 256 + page % 256)
                .boxed()
                .toList();
        spreadOverLanes();
        givePages(ids.stream().limit(100).mapToLong(Long::longValue));
        api.record(ids.subList(0, 100).stream()
                .flatMap(id -> daily(id, Activity.SIGN_IN, "2021-05-29", "2021-05-29").stream())
                .toList());
        givePages(ids.stream().mapToLong(Long::longValue));
        api.record(ids.stream()
                .flatMap(id -> daily(id, Activity.SIGN_IN, "2021-05-30", "2021-05-31").stream())
                .toList());

        assertThat(keys("*:day:sign-in:2021-05-31:*")).hasSize(2);
        api.get("count-streak?days=2&date=2021-05-31").has("{'count':2300}");
        api.get("count-streak?days=3&date=2021-05-31").has("{'count':100}");
        for (int page : List.of(254, 255, 2_046, 2_047, 2_299)) {
            api.get("sign-in-calendar?month=2021-05&userId=" + ids.get(page)).has("{'days':[30,31]}");
            api.get("sign-in-calendar?month=2021-05&userId=" + (ids.get(page) ^ 1))
                    .has("{'days':[]}");
        }
    }
}
