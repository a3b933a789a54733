package dev.daybits.store.lanes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.daybits.config.Settings;
import dev.daybits.keys.Lane;
import dev.daybits.keys.LaneKeys;
import dev.daybits.keys.StoredFormat;
import dev.daybits.model.Definitions;
import dev.daybits.model.Refusal;
import dev.daybits.store.redis.RedisLink;
import dev.daybits.store.redis.Script;
import dev.daybits.store.redis.ScriptCall;
import dev.daybits.store.redis.ScriptRefusal;
import io.quarkus.runtime.StartupEvent;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Opens a store that is empty or of the previous format. Each lane is opened by one script, so this can be cut short
 * anywhere, and the next call that meets an unopened lane goes on.
 */
@Singleton
public class Format {
    private static final Script MARK = Script.named("lanes/mark");
    private static final int LANES_AT_ONCE = 8;

    private final RedisLink redis;
    private final Manifests manifests;
    private final Settings settings;
    private final String key;
    private CompletableFuture<Void> opening = CompletableFuture.completedFuture(null);

    Format(RedisLink redis, Manifests manifests, Settings settings) {
        this.redis = redis;
        this.manifests = manifests;
        this.settings = settings;
        this.key = settings.keys().format();
    }

    /** Calls that meet an unopened lane at the same time share one opening. */
    public synchronized Uni<Void> open() {
        if (opening.isDone()) {
            opening = restoreIfLost()
                    .chain(() -> mark(StoredFormat.OPENING))
                    .chain(found -> found.equals(StoredFormat.CURRENT)
                            ? Uni.createFrom().voidItem()
                            : openLanes().call(() -> mark(StoredFormat.CURRENT)))
                    .subscribeAsCompletionStage();
        }
        return Uni.createFrom().completionStage(opening.copy());
    }

    /** A Redis that is down may come back, so only an unknown format stops the start. */
    void checkAtStart(@Observes StartupEvent start) {
        check().onFailure(failure -> failure instanceof Refusal refusal && refusal.isTemporary())
                .recoverWithNull()
                .await()
                .indefinitely();
    }

    /** Refused if a later release has written the store. It writes nothing. */
    public Uni<Void> check() {
        return redis.send(Request.cmd(Command.GET).arg(key))
                .onItem()
                .ifNotNull()
                .invoke(this::known)
                .replaceWithVoid();
    }

    static Refusal unknown(String key, String found) {
        return new Refusal(
                Refusal.Code.UNKNOWN_FORMAT,
                key + " says " + Refusal.quote(found) + ", and this release knows only the stored formats up to "
                        + StoredFormat.CURRENT);
    }

    /**
     * The format key is set before any lane is opened, so a store with a header and without that key has lost it. Lanes
     * that went with it, as on a cluster's emptied node, must stay lost and not be opened as new.
     */
    private Uni<Void> restoreIfLost() {
        List<Request> headers = Lane.ALL.stream()
                .map(lane ->
                        Request.cmd(Command.EXISTS).arg(settings.keys().of(lane).header()))
                .toList();
        return redis.sendAll(headers)
                .chain(exist -> exist.stream().noneMatch(Response::toBoolean)
                        ? Uni.createFrom().voidItem()
                        : redis.send(Request.cmd(Command.GET).arg(key))
                                .onItem()
                                .ifNull()
                                .switchTo(() -> redis.send(
                                        Request.cmd(Command.SETNX).arg(key).arg(StoredFormat.CURRENT)))
                                .replaceWithVoid());
    }

    /** Moves the format key forward, and gives what it then holds. */
    private Uni<String> mark(String next) {
        List<byte[]> arguments = Stream.of(next, StoredFormat.PREVIOUS, StoredFormat.OPENING)
                .map(text -> text.getBytes(UTF_8))
                .toList();
        return redis.run(new ScriptCall(MARK, List.of(key), arguments)).map(this::known);
    }

    private String known(Response stored) {
        String found = stored.toString();
        if (!List.of(StoredFormat.PREVIOUS, StoredFormat.OPENING, StoredFormat.CURRENT)
                .contains(found)) {
            throw unknown(key, found);
        }
        return found;
    }

    /** No place is handed out without the first lane, so what it is told of the others still holds when it opens. */
    private Uni<Void> openLanes() {
        List<LaneKeys> others =
                Lane.ALL.stream().skip(1).map(settings.keys()::of).toList();
        return Multi.createFrom()
                .iterable(others)
                .onItem()
                .transformToUni(lane -> Outdated.retried(() -> open(lane, false)))
                .merge(LANES_AT_ONCE)
                .collect()
                .last()
                .chain(() -> redis.sendAll(others.stream()
                        .map(lane -> Request.cmd(Command.SCARD).arg(lane.manifest()))
                        .toList()))
                .map(sizes -> sizes.stream().allMatch(listed -> listed.toInteger() == 1))
                .chain(empty -> Outdated.retried(() -> open(settings.keys().of(Lane.FIRST), empty)))
                .replaceWithVoid();
    }

    private Uni<Response> open(LaneKeys lane, boolean takesAll) {
        return manifests
                .asItIs(lane)
                .chain(listings -> redis.run(new OpenJob(lane, listings, settings.activities(), takesAll)
                        .call(StoredFormat.stamp(Definitions.NONE.version()))))
                .onFailure(ScriptRefusal.class)
                .transform(unused -> new Outdated());
    }
}
