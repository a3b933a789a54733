package dev.daybits.benchmark;

import dev.daybits.model.time.DayRange;
import dev.daybits.testing.Service;
import io.vertx.redis.client.Command;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** How the cost of a call follows the length of what is stored, for a million users. */
record History(Bench bench, Table.Column results) {
    private static final long USERS = 1_000_000;
    private static final int CALLS = 20_000;

    private record Cost(double micros, double scripts) {}

    void measure() {
        bench.empty();
        bench.visits(DayRange.endingOn(bench.today, 1_000), USERS);
        try (var recent = new Bench(Service.jar())) {
            recent.visits(DayRange.endingOn(bench.today, 100), USERS);
            for (String function : List.of("compute-retention", "compute-lifecycle")) {
                Function<Bench, Timing.Trial> trial = side -> new Timing.Trial(
                        () -> side.touch(side.random.nextLong(USERS), side.today),
                        () -> side.http.call(
                                function,
                                "{'from':'%s','to':'%s','unit':'week'}",
                                side.today.minusWeeks(11),
                                side.today));
                Timing.medians(trial.apply(recent), trial.apply(bench));
                double[] medians = Timing.medians(trial.apply(bench), trial.apply(recent));
                results.ratio(
                        "`" + function + "` of 12 weeks with 1,000 days stored ÷ with 100",
                        medians[0],
                        medians[1],
                        "ms");
            }
        }
        signIns();
    }

    /** Everyone has signed in on three days in four for 36 months, and one user on all of them. */
    private void signIns() {
        bench.empty();
        DayRange years = DayRange.endingOn(bench.today.minusDays(1), 1_096);
        for (LocalDate date : years.dates()) {
            bench.classicDay(date, USERS / 4);
            bench.cli.run(Command.SETBIT, Bench.key(date), 0, 1);
            bench.http.importClassicKeys("[{'pattern':'visits:daily:<date>','activity':'sign-in'}]");
            bench.cli.run(Command.DEL, Bench.key(date));
        }
        LongSupplier anyone = () -> bench.random.nextLong(1, USERS / 4);
        cost("record-sign-in", anyone);
        Cost visit = cost("mark-visit", anyone);
        Cost signIn = cost("record-sign-in", anyone);
        Cost unbroken = cost("record-sign-in", () -> 0);
        results.ratio(
                "Redis time of `record-sign-in` with 36 months ÷ `mark-visit`", signIn.micros(), visit.micros(), "µs");
        results.ratio("… for a run of all 36", unbroken.micros(), visit.micros(), "µs");
        results.put("… their round trips", Table.number(signIn.scripts()) + " and " + Table.number(unbroken.scripts()));
    }

    /** Each round trip of a write is one script. */
    private Cost cost(String function, LongSupplier user) {
        bench.cli.run(Command.CONFIG, "RESETSTAT");
        for (int call = 0; call < CALLS; call++) {
            bench.http.call(function, "{'userId':%d}", user.getAsLong());
        }
        MatchResult scripts = Pattern.compile("cmdstat_evalsha:calls=(\\d+),usec=(\\d+)")
                .matcher(bench.cli.run(Command.INFO, "commandstats").toString())
                .results()
                .findFirst()
                .orElseThrow();
        return new Cost(Double.parseDouble(scripts.group(2)) / CALLS, Double.parseDouble(scripts.group(1)) / CALLS);
    }
}
