package dev.daybits.functions;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.daybits.model.Activity;
import dev.daybits.model.Event;
import dev.daybits.model.UserId;
import dev.daybits.model.time.DayRange;
import dev.daybits.testing.Answer;
import dev.daybits.testing.PlainModel;
import dev.daybits.testing.ServiceTest;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds each analytics function against the plain model, on seeded random histories. */
abstract class AnalyticsContract extends ServiceTest {
    private static final DayRange DAYS = new DayRange(day("2020-11-20"), day("2021-03-10"));
    private static final List<Activity> ACTIVITIES = List.of(Activity.VISIT, Activity.SIGN_IN, PURCHASE);

    private final Random random = new Random(1);
    private final List<UserId> users = PlainModel.population(random, 50);
    private final PlainModel model = new PlainModel();

    @BeforeEach
    void fill() {
        for (Activity activity : ACTIVITIES) {
            List<Event> events = PlainModel.habits(random, activity, users, DAYS);
            model.with(events);
            api.record(events);
        }
    }

    @AfterEach
    void noScratchKeyIsLeft() {
        assertThat(keys("*:scratch:*")).isEmpty();
    }

    @Test
    void activeUsersOfAPeriodOrARange() {
        Map.of(
                        "2020-W53", new DayRange(day("2020-12-28"), day("2021-01-03")),
                        "2021-02", new DayRange(day("2021-02-01"), day("2021-02-28")),
                        "2020", new DayRange(day("2020-01-01"), day("2020-12-31")))
                .forEach((period, days) -> api.get("count-active?period=" + period)
                        .has(
                                "{'from':'%s','to':'%s','count':%d}",
                                days.from(),
                                days.to(),
                                model.some(Activity.VISIT, days).size()));
        for (int round = 0; round < 15; round++) {
            DayRange days = someDays(80);
            api.get("count-active?activity=purchase&from=" + days.from() + "&to=" + days.to())
                    .has("{'count':%d}", model.some(PURCHASE, days).size());
        }
        api.get("count-active?period=2021-W53").isInvalid("period", "52 weeks");
        api.get("count-active?period=2021&from=2021-01-01").isInvalid("period", "from");
        api.get("count-active?from=2011-01-01&to=2021-01-07").ok();
        api.get("count-active?from=2011-01-01&to=2021-01-08").isInvalid("3661 days");
    }

    @ParameterizedTest
    @ValueSource(strings = {"day", "week", "month"})
    void lifecycleAndRetention(String unit) {
        var days = new DayRange(day("2020-12-02"), day("2021-02-20"));
        String timeline = "from=%s&to=%s&unit=%s".formatted(days.from(), days.to(), unit);
        api.get("compute-lifecycle?" + timeline).has("{'periods':%s}", model.lifecycle(days, unit));
        api.get("compute-retention?periods=3&" + timeline)
                .has("{'cohorts':%s}", model.retention(days, unit, true, Activity.VISIT));
        api.get("compute-retention?periods=3&cohort=active&returnActivity=purchase&" + timeline)
                .has("{'cohorts':%s}", model.retention(days, unit, false, PURCHASE));
    }

    @Test
    void randomSegmentsAreCountedAndListed() {
        Set<UserId> premium = new HashSet<>(users.subList(0, 15));
        premium.forEach(user ->
                api.post("set-flag", "{'userId':'%s','flag':'premium'}", user).has("{'changed':true}"));
        for (int round = 0; round < 25; round++) {
            Map<String, Set<UserId>> all = terms(random.nextInt(3), premium);
            Map<String, Set<UserId>> any = terms(random.nextInt(all.isEmpty() ? 1 : 0, 3), premium);
            Map<String, Set<UserId>> none = terms(random.nextInt(2), premium);
            List<String> expected = users.stream()
                    .filter(user -> all.values().stream().allMatch(set -> set.contains(user)))
                    .filter(user -> any.isEmpty() || any.values().stream().anyMatch(set -> set.contains(user)))
                    .filter(user -> none.values().stream().noneMatch(set -> set.contains(user)))
                    .map(UserId::text)
                    .toList();
            String segment = "'all':%s,'any':%s,'none':%s".formatted(all.keySet(), any.keySet(), none.keySet());
            api.post("count-users", "{%s}", segment).has("{'count':%d}", expected.size());
            assertThat(api.list(segment, random.nextInt(3, 30), () -> {}))
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    @Test
    void pagingHoldsWhileUsersComeAndGo() {
        var arrivals = new AtomicInteger();
        List<String> listed = api.list("'all':[{'from':'%s','to':'%s'}]".formatted(DAYS.from(), DAYS.to()), 2, () -> {
            int arrival = arrivals.incrementAndGet();
            api.post("mark-visit", "{'userId':'new-%d','date':'2021-01-01'}", arrival)
                    .ok();
            api.post("erase-user", "{'userId':'new-%d'}", arrival / 2).ok();
        });
        assertThat(listed)
                .doesNotHaveDuplicates()
                .containsAll(model.some(Activity.VISIT, DAYS).stream()
                        .map(UserId::text)
                        .toList());
    }

    @Test
    void aBadSegmentIsRefusedByName() {
        String flag = "{'flag':'premium'}";
        api.post("count-users", "{'none':[%s]}", flag).isInvalid("all or any");
        api.post("count-users", "{'all':%s}", Collections.nCopies(32, flag)).has("{'count':0}");
        api.post("count-users", "{'all':%s}", Collections.nCopies(33, flag)).isInvalid("32");
        api.post("count-users", "{'any':[%s,{'from':'2021-01-01'}]}", flag).isInvalid("any[1]", "from and to");
        api.post("count-users", "{'any':[{'flag':'premum'}]}").isInvalid("any[0]", "daybits.flags");
        api.post("list-users", "{'all':[%s],'cursor':'64-0'}", flag).isInvalid("cursor");
        api.post("list-users", "{'all':[%s],'limit':10001}", flag).isInvalid("limit");
    }

    @Test
    void decadesAreAnsweredAndATableThatIsTooLargeIsToldHowToNarrowIt() {
        api.record(daily(1, Activity.VISIT, "2000-01-01", "2009-12-31"));
        api.record(daily(1, PURCHASE, "2000-01-01", "2009-12-31"));
        String decade = "'from':'2000-01-01','to':'2009-12-31','every':true";
        api.post("count-users", "{'all':[{%s}]}", decade).has("{'count':1}");
        api.post("count-users", "{'all':[{%1$s},{%1$s,'activity':'purchase'}]}", decade)
                .has("{'count':1}");
        api.get("compute-retention?from=2000-01-01&to=2009-12-31&periods=366")
                .isProblem(400, "query-too-large", "fewer periods");
    }

    @Test
    void theLeaderboardHasTheLongestCurrentStreaks() {
        for (int round = 0; round < 8; round++) {
            leaderboardMatches(
                    users, DAYS.to().minusDays(random.nextInt(-3, 60)), PlainModel.pick(random, List.of(1, 10, 1_000)));
        }
    }

    /** Too many users share each length for their calendars to be read, so the bitmaps must decide. */
    @Test
    void theLeaderboardBreaksLargeTies() {
        var events = new ArrayList<Event>();
        List<UserId> crowd = IntStream.range(0, 1_210)
                .mapToObj(number -> new UserId("" + (5_000 + number)))
                .toList();
        for (int i = 0; i < crowd.size(); i++) {
            int length = i < 10 ? 35 + 40 * i : 35;
            for (LocalDate date : DayRange.endingOn(day("2019-12-31").minusDays(i % 2), length)
                    .dates()) {
                events.add(new Event(crowd.get(i), Activity.SIGN_IN, date));
            }
        }
        model.with(events);
        api.record(events);
        Stream.of(3, 20, 1_000).forEach(limit -> leaderboardMatches(crowd, day("2019-12-31"), limit));
    }

    @Test
    void anErasedUserIsGoneFromEverything() {
        api.rollUp("{'date':'2021-03-10'}");
        for (UserId user : users.subList(0, 8)) {
            String id = "{'userId':'%s'}".formatted(user);
            String flag = "{'userId':'%s','flag':'blocked'}".formatted(user);
            api.post("set-online", id).ok();
            api.post("set-flag", flag).ok();
            api.post("has-flag", flag).has("{'set':true}");
            api.post("erase-user", id).has("{'changed':true}");
            api.post("erase-user", id).has("{'changed':false}");
            api.post("clear-flag", flag).has("{'changed':false}");
            api.post("compute-streak", id).has("{'totalDays':0}");
            model.erase(user);
        }
        api.get("count-online").has("{'count':0}");
        api.rollUp("{'date':'2021-03-10'}");
        var february = new DayRange(day("2021-02-01"), day("2021-02-28"));
        for (Activity activity : ACTIVITIES) {
            api.get("daily-report?from=2021-02-01&to=2021-02-28&activity=" + activity)
                    .has("{'days':%s}", model.reports(activity, february));
        }
        List<String> stored = nodes().stream()
                .flatMap(node -> Stream.of("names", "offsets")
                        .flatMap(table -> node.keys(PREFIX + ":*:" + table).stream())
                        .flatMap(key -> node.run(Command.HGETALL, key).stream()))
                .map(Response::toString)
                .toList();
        assertThat(stored)
                .isNotEmpty()
                .doesNotContainAnyElementsOf(
                        users.subList(0, 8).stream().map(user -> "=" + user).toList());
    }

    @Test
    void describeSaysWhereTheDataIs() {
        api.record(daily(1, PURCHASE, "1999-01-01", "1999-01-02"));
        api.post("remove-visit", "{'userId':1,'activity':'purchase','date':'1999-01-01'}")
                .ok();
        Answer answer = api.get("describe");
        answer.has("{'zone':'UTC','flags':['premium','blocked']}");
        assertThat(answer.body().at("/activities/2"))
                .hasToString(
                        Answer.json(
                                "{'name':'purchase','firstDay':'1999-01-02','lastDay':'2021-03-10','firstLiveDay':'1999-01-02'}"));
    }

    private void leaderboardMatches(List<UserId> population, LocalDate date, int limit) {
        JsonNode rows =
                api.get("top-streaks?date=" + date + "&limit=" + limit).ok().get("users");
        assertThat(rows)
                .doesNotHaveDuplicates()
                .allSatisfy(row -> assertThat(row.get("current").asInt())
                        .isEqualTo(
                                model.currentStreak(new UserId(row.get("userId").asText()), date)))
                .extracting(row -> row.get("current").asInt())
                .isEqualTo(population.stream()
                        .map(user -> model.currentStreak(user, date))
                        .filter(length -> length > 0)
                        .sorted(Comparator.reverseOrder())
                        .limit(limit)
                        .toList());
    }

    private DayRange someDays(int longest) {
        return DayRange.endingOn(PlainModel.pick(random, DAYS.dates()), random.nextInt(1, longest));
    }

    /** Random terms as JSON, each with its users. */
    private Map<String, Set<UserId>> terms(int count, Set<UserId> premium) {
        var terms = new LinkedHashMap<String, Set<UserId>>();
        for (int i = 0; i < count; i++) {
            Activity activity = PlainModel.pick(random, ACTIVITIES);
            boolean every = random.nextBoolean();
            DayRange days = someDays(every ? 6 : 40);
            if (random.nextInt(4) == 0) {
                terms.put("{'flag':'premium'}", premium);
            } else {
                terms.put(
                        "{'activity':'%s','from':'%s','to':'%s','every':%b}"
                                .formatted(activity, days.from(), days.to(), every),
                        every ? model.every(activity, days) : model.some(activity, days));
            }
        }
        return terms;
    }
}
