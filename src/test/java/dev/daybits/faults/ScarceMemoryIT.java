package dev.daybits.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.daybits.dev.RedisProcess;
import dev.daybits.model.Activity;
import dev.daybits.model.Event;
import dev.daybits.model.UserId;
import dev.daybits.model.time.DayRange;
import dev.daybits.testing.Answer;
import dev.daybits.testing.Api;
import dev.daybits.testing.PlainModel;
import dev.daybits.testing.RedisCli;
import dev.daybits.testing.Service;
import io.vertx.redis.client.Command;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("faults")
class ScarceMemoryIT {
    private final LocalDate yesterday = LocalDate.now(ZoneOffset.UTC).minusDays(1);

    private final RedisProcess redis = RedisProcess.start(List.of());
    private final RedisCli cli = new RedisCli(redis.address());

    @AfterEach
    void stop() {
        cli.close();
        redis.kill();
    }

    @Test
    void aFullRedisRollsUpAndExpiresUntilItTakesWritesAgain() {
        var days = DayRange.endingOn(yesterday, 150);
        var random = new Random(1);
        List<Event> events =
                new ArrayList<>(PlainModel.habits(random, Activity.SIGN_IN, PlainModel.population(random, 30), days));
        days.dates().forEach(date -> events.add(new Event(new UserId("1"), Activity.SIGN_IN, date)));
        var environment = new HashMap<>(Service.on(redis));
        environment.put("DAYBITS_RETENTION_DAYS", "30");
        try (var service = Service.start(environment)) {
            Api api = service.api();
            // They widen one lane's days to 32 KB each, so that expiry frees more than Redis's own use varies by.
            api.record(IntStream.range(0, 4_000)
                    .mapToObj(n ->
                            new Event(new UserId(Integer.toString(n / 4 * 16_384 + n % 4)), Activity.VISIT, yesterday))
                    .toList());
            api.record(events);
            long full = cli.info("used_memory") - 2_000_000;

            cli.run(Command.CONFIG, "SET", "maxmemory", 1);
            api.post("mark-visit", "{'userId':1}").isProblem(503, "redis-unavailable", "full");
            api.rollUp("{}");
            assertThat(cli.keys("*:day:*:" + yesterday.minusDays(40) + ":*")).isEmpty();
            api.get("daily-report?activity=sign-in&from=" + days.from() + "&to=" + yesterday)
                    .has("{'days':%s}", new PlainModel().with(events).reports(Activity.SIGN_IN, days));

            cli.run(Command.CONFIG, "SET", "maxmemory", full);
            api.post("mark-visit", "{'userId':1}").has("{'changed':true}");
            assertThat(cli.keys("*:scratch:*")).isEmpty();
        }
    }

    /** Each is the largest table there is. They wait for each other, so some may run out of time. */
    @Test
    void sixteenRetentionTablesAtOnceFitASmallHeap() {
        var days = DayRange.endingOn(yesterday, DayRange.MAX_DAYS);
        try (var service = Service.start(Service.on(redis), "-Xmx256m")) {
            service.api()
                    .record(days.dates().stream()
                            .map(date -> new Event(new UserId("1"), Activity.VISIT, date))
                            .toList());
            String table = Answer.json("{'from':'%s','to':'%s','periods':10}", days.from(), days.to());
            ExecutorService threads = Executors.newFixedThreadPool(16);
            List<CompletableFuture<Answer>> calls = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> service.api().post("compute-retention", table), threads))
                    .limit(16)
                    .toList();
            threads.shutdown();
            List<Answer> answers = calls.stream().map(CompletableFuture::join).toList();

            assertThat(service.log()).doesNotContain("OutOfMemoryError");
            assertThat(answers).extracting(Answer::status).contains(200);
            for (Answer answer : answers) {
                if (answer.status() == 200) {
                    assertThat(answer.ok().at("/cohorts/0/retained"))
                            .hasSize(10)
                            .allMatch(count -> count.asInt() == 1);
                } else {
                    answer.isProblem(503, "busy", "");
                }
            }
        }
    }
}
