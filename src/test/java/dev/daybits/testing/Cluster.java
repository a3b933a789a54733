package dev.daybits.testing;

import static java.util.stream.Collectors.joining;

import dev.daybits.dev.RedisProcess;
import dev.daybits.keys.Keys;
import dev.daybits.keys.Lane;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.impl.ZModem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A real Redis Cluster on loopback. With replicas, node {@code i + 3} follows node {@code i}. */
public record Cluster(List<RedisProcess> nodes, List<RedisCli> clients) implements AutoCloseable {
    public static final int MASTERS = 3;
    public static final int SLOTS = 16_384;

    public static Cluster start(int size) {
        return start(size, List::of);
    }

    /** Each node is also given its own extra options. */
    public static Cluster start(int size, Supplier<List<String>> extra) {
        var nodes = new ArrayList<RedisProcess>();
        var clients = new ArrayList<RedisCli>();
        for (int i = 0; i < size; i++) {
            String bus = Integer.toString(RedisProcess.freePort());
            var options = new ArrayList<>(List.of(
                    "--cluster-enabled",
                    "yes",
                    "--cluster-port",
                    bus,
                    "--cluster-node-timeout",
                    "2000",
                    "--repl-diskless-sync-delay",
                    "0"));
            options.addAll(extra.get());
            RedisProcess node = RedisProcess.start(options);
            var client = new RedisCli(node.address());
            nodes.add(node);
            clients.add(client);
            if (i < MASTERS) {
                client.run(Command.CLUSTER, "ADDSLOTSRANGE", SLOTS * i / MASTERS, SLOTS * (i + 1) / MASTERS - 1);
            }
            client.run(Command.CLUSTER, "SET-CONFIG-EPOCH", i + 1);
            for (RedisCli earlier : clients.subList(0, i)) {
                earlier.run(Command.CLUSTER, "MEET", "127.0.0.1", node.port(), bus);
            }
        }
        var cluster = new Cluster(nodes, clients);
        cluster.awaitForming();
        return cluster;
    }

    private void awaitForming() {
        for (RedisCli client : clients) {
            Wait.until(
                    "the cluster forms",
                    () -> client.run(Command.CLUSTER, "INFO").toString().contains("cluster_state:ok")
                            && !client.run(Command.CLUSTER, "NODES").toString().contains("handshake"));
        }
        for (int i = MASTERS; i < nodes.size(); i++) {
            RedisCli replica = clients.get(i);
            replica.run(Command.CLUSTER, "REPLICATE", id(i - MASTERS));
            Wait.until(
                    "a replica follows",
                    () -> replica.run(Command.INFO, "replication").toString().contains("master_link_status:up"));
        }
        for (RedisCli client : clients) {
            Wait.until(
                    "all know the replicas",
                    () -> client.run(Command.CLUSTER, "NODES")
                                    .toString()
                                    .lines()
                                    .filter(line -> line.contains("slave"))
                                    .count()
                            == nodes.size() - MASTERS);
        }
    }

    /** The node that first served a key. */
    public static int masterOf(String key) {
        int slot = ZModem.generate(key);
        return (int) IntStream.range(1, MASTERS)
                .filter(node -> slot >= SLOTS * node / MASTERS)
                .count();
    }

    /** As in a store that has outgrown its first lane: each new user goes to their home. */
    public void spreadOverLanes(Service service) {
        service.api().get("count-online").ok();
        String header = new Keys("daybits").of(Lane.FIRST).header();
        clients.get(masterOf(header)).run(Command.HDEL, header, "room");
    }

    public String id(int node) {
        return clients.get(node).run(Command.CLUSTER, "MYID").toString();
    }

    public String addresses() {
        return nodes.stream().map(node -> node.address().toString()).collect(joining(","));
    }

    public Map<String, String> environment() {
        return Map.of("QUARKUS_REDIS_HOSTS", addresses(), "QUARKUS_REDIS_CLIENT_TYPE", "cluster");
    }

    @Override
    public void close() {
        clients.forEach(RedisCli::close);
        nodes.forEach(RedisProcess::kill);
    }
}
