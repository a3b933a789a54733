package dev.daybits.store.query;

import dev.daybits.model.Budget;
import dev.daybits.model.Refusal;
import dev.daybits.model.sets.UserSet;
import dev.daybits.store.lanes.LaneSizes;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Where some sets are worked out. Redis does it where that is quicker and can be cut into short scripts. Otherwise the
 * service fetches the operands and does it itself, which suits many steps on few users, and a step can take any time.
 *
 * @param programs whose outputs, one after another, are the sets. The service has just one
 */
record Plan(List<Program> programs, boolean inRedis) {
    /** By the estimate for one block, a program is too long past this. */
    private static final double LONG_SCRIPT_SECONDS = 6e-3;

    /** A split must take at least this much off a program, as each half may have to repeat most of it. */
    private static final double WORTH_SPLITTING = 0.8;

    /** Slow-side figures for the estimates: bytes that a set operation reads, and that come over a network. */
    private static final double BYTES_PER_SECOND = 8e9;

    private static final double FETCHED_PER_SECOND = 2e8;

    /** The overhead of a read in a script, and in the service. */
    private static final double SECONDS_PER_READ = 2e-6;

    private static final double SECONDS_PER_OWN_READ = 3e-8;

    /** Fetching an operand takes as long as this many reads in a script, besides its bytes. */
    private static final int READS_PER_FETCH = 2;

    static Plan of(List<UserSet> sets, Function<List<UserSet>, Program> compiler, LaneSizes sizes, Pace pace) {
        Program whole = compiler.apply(sets);
        var own = new Plan(List.of(whole), false);
        if (!whole.streaks().isEmpty() || (pace.hurries() && secondsInRedis(whole, sizes) > own.seconds(sizes))) {
            return own;
        }
        var split = new Plan(split(sets, whole, compiler, sizes, pace), true);
        boolean holdsRedis = split.programs.stream().anyMatch(program -> isLong(program, sizes));
        boolean ownWillDo = own.seconds(sizes) <= Budget.CALL_TIME.toSeconds();
        boolean fits = split.programs.stream().allMatch(Program::fitsOneScript);
        boolean ownIsQuicker = own.seconds(sizes) < split.seconds(sizes);
        return !fits || (ownWillDo && (holdsRedis || (pace.hurries() && ownIsQuicker))) ? own : split;
    }

    static boolean isShort(Program program, LaneSizes sizes, Pace pace) {
        return program.fitsOneScript() && secondsPerScript(program, sizes) <= pace.scriptSeconds();
    }

    /** Refuses a plan that would not get through all users in a call's time. */
    void checkTime(LaneSizes sizes) {
        double seconds = seconds(sizes);
        long limit = Budget.CALL_TIME.toSeconds();
        if (seconds > limit) {
            throw Refusal.tooLarge("This query would take about %.0f s, and the limit is %d s".formatted(seconds, limit)
                    + ". Ask for fewer days, periods or terms, or leave out by. A first search for new users reads"
                    + " every earlier day that is still stored, which daybits.retention-days bounds");
        }
    }

    private double seconds(LaneSizes sizes) {
        return programs.stream()
                .mapToDouble(program -> inRedis ? secondsInRedis(program, sizes) : secondsInService(program, sizes))
                .sum();
    }

    private static double secondsInRedis(Program program, LaneSizes sizes) {
        return program.reads() * (sizes.bitmapBytes() / BYTES_PER_SECOND + sizes.blockCount() * SECONDS_PER_READ);
    }

    private static double secondsInService(Program program, LaneSizes sizes) {

        double spans = sizes.blockCount() + (double) sizes.bitmapBytes() * Byte.SIZE / Evaluator.usersPerSpan(program);
        return program.bitsPerUser() * (sizes.bitmapBytes() / FETCHED_PER_SECOND)
                + program.operands().size() * spans * READS_PER_FETCH * SECONDS_PER_READ
                + program.reads() * (sizes.bitmapBytes() / BYTES_PER_SECOND + spans * SECONDS_PER_OWN_READ);
    }

    private static double secondsPerScript(Program program, LaneSizes sizes) {
        return program.reads() * (sizes.longestBlockBytes() / BYTES_PER_SECOND + SECONDS_PER_READ);
    }

    /** One that mostly reads its operands is left to Redis however long, since fetching them would be no less work. */
    private static boolean isLong(Program program, LaneSizes sizes) {
        return secondsPerScript(program, sizes) > LONG_SCRIPT_SECONDS
                && program.reads() > 4L * program.operands().size();
    }

    private static List<Program> split(
            List<UserSet> sets, Program whole, Function<List<UserSet>, Program> compiler, LaneSizes sizes, Pace pace) {
        if (sets.size() == 1 || isShort(whole, sizes, pace)) {
            return List.of(whole);
        }
        List<UserSet> first = sets.subList(0, sets.size() / 2);
        List<UserSet> second = sets.subList(first.size(), sets.size());
        Program ofFirst = compiler.apply(first);
        Program ofSecond = compiler.apply(second);
        if (whole.fitsOneScript() && Math.max(ofFirst.reads(), ofSecond.reads()) > WORTH_SPLITTING * whole.reads()) {
            return List.of(whole);
        }
        return Stream.concat(
                        split(first, ofFirst, compiler, sizes, pace).stream(),
                        split(second, ofSecond, compiler, sizes, pace).stream())
                .toList();
    }
}
