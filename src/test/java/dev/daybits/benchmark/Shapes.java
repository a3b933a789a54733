package dev.daybits.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.daybits.model.time.DayRange;
import dev.daybits.testing.Shell;
import io.vertx.redis.client.Command;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.stream.LongStream;

/** Populations that are awkward for bitmaps, and a Redis that hangs. */
record Shapes(Bench bench, Table.Column results) {

    void measure() {
        growing();
        LongStream.of(101, 135).forEach(this::oneDay);

        Shell.whileFrozen(
                bench.redis.process(),
                () -> results.put(
                        "Time to 503 from a frozen Redis",
                        Population.seconds(() -> assertThat(
                                        bench.http.post("count-streak", "{}").status())
                                .isEqualTo(503))));
    }

    /** It reaches 100 million users, and the last day has only its first thousand. */
    private void growing() {
        bench.empty();
        var month = DayRange.endingOn(bench.today, 30);
        for (LocalDate date : month.dates()) {
            bench.classicDay(
                    date,
                    date.equals(bench.today)
                            ? 1_000
                            : (long) (1e8 / Math.pow(1.01, (double) ChronoUnit.DAYS.between(date, bench.today) - 1)));
            // Each day is imported alone, so that its blocks are as long as the population was then.
            bench.cli.run(Command.RENAME, Bench.key(date), "new:" + date);
            bench.http.importClassicKeys("[{'pattern':'new:<date>'}]");
            bench.cli.run(Command.RENAME, "new:" + date, Bench.key(date));
        }
        bench.compare(
                results,
                "Growing 1% a day: `count-streak` ÷ classic",
                1_000,
                () -> bench.count("count-streak", "{'date':'%s','activity':'visit'}", bench.today),
                () -> bench.classicCount("AND", DayRange.endingOn(bench.today, 7)));
        bench.compare(
                results,
                "Growing 1% a day: `count-active` ÷ classic",
                1_000,
                () -> bench.count("count-active", "{'from':'%s','to':'%s'}", month.from(), bench.today),
                () -> bench.classicCount("OR", month));
    }

    private void oneDay(long millions) {
        bench.empty();
        bench.classicDay(bench.today, millions * 1_000_000);
        bench.http.importClassicKeys(Bench.VISITS);
        bench.http.rollUp(bench.today);
        results.put("A closed day of " + millions + " million", bench.dayMemory(bench.today, millions * 1_000_000));
    }
}
