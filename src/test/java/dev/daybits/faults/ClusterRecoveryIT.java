package dev.daybits.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.daybits.keys.Lane;
import dev.daybits.testing.Cluster;
import dev.daybits.testing.Line;
import dev.daybits.testing.RedisCli;
import dev.daybits.testing.Service;
import dev.daybits.testing.Shell;
import dev.daybits.testing.Wait;
import io.vertx.redis.client.Command;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Faults after which a cluster is well, so that the service must be too. */
@Tag("faults")
class ClusterRecoveryIT {
    @Test
    void aCallThatWaitsForAThawIsAnswered() {
        try (Cluster cluster = Cluster.start(Cluster.MASTERS);
                var service = Service.start(cluster.environment())) {
            cluster.spreadOverLanes(service);
            everyLaneAnswers(service);
            for (int user = 0; user < 8; user++) {
                try (var line = new Line(service.port())) {
                    String body = "{\"userId\":" + user + ",\"date\":\"2021-05-17\"}";
                    Shell.whileFrozen(service.process(), () -> {
                        cluster.clients().forEach(ClusterRecoveryIT::dropOtherClients);
                        line.send(("POST /mark-visit HTTP/1.1\r\nHost: localhost\r\nContent-Length: " + body.length()
                                        + "\r\n\r\n" + body)
                                .getBytes(UTF_8));
                        // Long enough for what the service knows of the slots to be out of date.
                        LockSupport.parkNanos(Duration.ofMillis(1_100).toNanos());
                    });
                    assertThat(line.readLine()).contains("200");
                }
            }
            service.api().get("count-day?date=2021-05-17").has("{'count':8}");
        }
    }

    @Test
    void aSpellAtMaxclientsEnds() {
        try (Cluster cluster = Cluster.start(Cluster.MASTERS);
                var service = Service.start(cluster.environment())) {
            cluster.spreadOverLanes(service);
            Load.survives(service, 1, load -> {
                for (RedisCli node : cluster.clients()) {
                    node.run(Command.CONFIG, "SET", "maxclients", 1);
                    dropOtherClients(node);
                }
                load.awaitRefusals(12);
                cluster.clients().forEach(node -> node.run(Command.CONFIG, "SET", "maxclients", 1_000));
                load.heals();
            });
        }
    }

    @Test
    void aStartAtMaxclientsEnds() {
        try (Cluster cluster = Cluster.start(Cluster.MASTERS)) {
            cluster.clients().forEach(node -> node.run(Command.CONFIG, "SET", "maxclients", 1));
            try (var service = Service.start(cluster.environment())) {
                service.api().get("count-day").isProblem(503, "redis-unavailable", "Redis");
                cluster.clients().forEach(node -> node.run(Command.CONFIG, "SET", "maxclients", 1_000));
                cluster.spreadOverLanes(service);
                everyLaneAnswers(service);
            }
        }
    }

    /** The cluster goes on listing the replicas, since it never comes to think them dead. */
    @Test
    void noCallNeedsAReplica() {
        try (Cluster cluster = Cluster.start(2 * Cluster.MASTERS);
                var service = Service.start(cluster.environment())) {
            cluster.clients().forEach(node -> node.run(Command.CONFIG, "SET", "cluster-node-timeout", 600_000));
            cluster.spreadOverLanes(service);
            everyLaneAnswers(service);
            cluster.nodes().get(Cluster.MASTERS).kill();
            Shell.whileFrozen(cluster.nodes().get(Cluster.MASTERS + 1).process(), () -> {
                everyLaneAnswers(service);
                var silentFirst = new HashMap<>(cluster.environment());
                silentFirst.put(
                        "QUARKUS_REDIS_HOSTS",
                        cluster.nodes().get(Cluster.MASTERS + 1).address() + "," + cluster.addresses());
                try (var newcomer = Service.start(silentFirst)) {
                    everyLaneAnswers(newcomer);
                }
            });
        }
    }

    /** The service is told of one node only, which then falls silent and closes no connection. */
    @Test
    void aSilentMasterIsLeftForItsReplica() {
        try (Cluster cluster = Cluster.start(2 * Cluster.MASTERS);
                var service = Service.start(Map.of(
                        "QUARKUS_REDIS_HOSTS",
                        cluster.nodes().get(0).address().toString(),
                        "QUARKUS_REDIS_CLIENT_TYPE",
                        "cluster"))) {
            cluster.spreadOverLanes(service);
            everyLaneAnswers(service);
            Wait.until(
                    "the replica has caught up",
                    () -> cluster.clients().get(Cluster.MASTERS).info("slave_repl_offset")
                            == cluster.clients().get(0).info("master_repl_offset"));
            Shell.whileFrozen(cluster.nodes().get(0).process(), () -> {
                Wait.until(
                        "the replica has taken over",
                        () -> cluster.clients()
                                .get(Cluster.MASTERS)
                                .infoText("role")
                                .equals("master"));
                try (var load = new Load(service, 1)) {
                    load.heals();
                }
                everyLaneAnswers(service);
            });
        }
    }

    private static void everyLaneAnswers(Service service) {
        IntStream.range(0, Lane.COUNT)
                .forEach(page -> service.api()
                        .post("mark-visit", "{'userId':%d,'date':'2021-05-16'}", page * 256)
                        .ok());
        service.api().get("count-day?date=2021-05-16").has("{'count':%d}", Lane.COUNT);
    }

    private static void dropOtherClients(RedisCli node) {
        node.run(Command.CLIENT, "KILL", "TYPE", "normal");
    }
}
