import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyContext;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;

/**
 * A shop's order service. It hears of each win from RocketMQ, makes its own order, takes the
 * payment, and reports that to Doorbuster.
 *
 * <p>A message can come twice, and this process can die between any two lines. So every step is
 * safe to repeat, and a message is acknowledged only after the last.
 */
public final class OrderConsumer implements MessageListenerOrderly {
  private final String databaseUrl = setting("SHOP_DATABASE", "jdbc:sqlite:shop.db");
  private final String adminUrl = setting("DOORBUSTER_ADMIN_URL", "http://127.0.0.1:8081");
  private final String adminToken = setting("DOORBUSTER_ADMIN_TOKEN", null);
  private final HttpClient http = HttpClient.newHttpClient();

  /** Consumes until the process is stopped. */
  public static void main(String[] args) throws Exception {
    var shop = new OrderConsumer();
    shop.createTable();
    String key = setting("ROCKETMQ_ACCESS_KEY", "");
    var login = new SessionCredentials(key, setting("ROCKETMQ_SECRET", ""));
    var signer = key.isEmpty() ? null : new AclClientRPCHook(login);
    var consumer = new DefaultMQPushConsumer("shop-orders", signer);
    consumer.setNamesrvAddr(setting("ROCKETMQ_NAME_SERVERS", "127.0.0.1:9876"));
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    consumer.subscribe(setting("ROCKETMQ_TOPIC", "doorbuster"), "order.reserved");
    consumer.registerMessageListener(shop);
    consumer.start();
    Runtime.getRuntime().addShutdownHook(new Thread(consumer::shutdown));
  }

  @Override
  public ConsumeOrderlyStatus consumeMessage(List<MessageExt> messages, ConsumeOrderlyContext c) {
    for (MessageExt message : messages) {
      try {
        var event = JsonParser.parseString(new String(message.getBody(), StandardCharsets.UTF_8));
        JsonObject win = event.getAsJsonObject().getAsJsonObject("data").getAsJsonObject("order");
        String id = win.get("id").getAsString();
        long amount = win.get("amount").getAsLong();
        long number = makeOrder(id, win.get("buyer").getAsString(), amount);
        String outcome = reportPayment(id, charge(number), amount);
        System.out.println("order " + number + " for " + message.getKeys() + ": " + outcome);
      } catch (IOException | InterruptedException | SQLException e) {
        System.err.println(message.getKeys() + " will come again: " + e);
        return ConsumeOrderlyStatus.SUSPEND_CURRENT_QUEUE_A_MOMENT;
      }
    }
    return ConsumeOrderlyStatus.SUCCESS;
  }

  private void createTable() throws SQLException {
    try (Connection database = DriverManager.getConnection(databaseUrl);
        var statement = database.createStatement()) {
      statement.execute(
          "CREATE TABLE IF NOT EXISTS orders (number INTEGER PRIMARY KEY, doorbuster_id TEXT"
              + " NOT NULL UNIQUE, buyer TEXT NOT NULL, amount BIGINT NOT NULL)");
    }
  }

  /** Returns the shop's own number. The unique id makes a repeat find the order that is there. */
  private long makeOrder(String id, String buyer, long amount) throws SQLException {
    try (Connection database = DriverManager.getConnection(databaseUrl);
        var insert =
            database.prepareStatement(
                "INSERT INTO orders (doorbuster_id, buyer, amount) VALUES (?, ?, ?)"
                    + " ON CONFLICT (doorbuster_id) DO NOTHING");
        var find = database.prepareStatement("SELECT number FROM orders WHERE doorbuster_id = ?")) {
      insert.setString(1, id);
      insert.setString(2, buyer);
      insert.setLong(3, amount);
      insert.executeUpdate();
      find.setString(1, id);
      try (var row = find.executeQuery()) {
        row.next();
        return row.getLong(1);
      }
    }
  }

  /**
   * Moves no money. A real shop charges the buyer here, with the number as the provider's
   * idempotency key, and returns the provider's reference.
   */
  private static String charge(long number) {
    return "payment-" + number;
  }

  /**
   * Returns "paid", "refund_due" if the hold is gone and the money must go back, or a refusal for a
   * person to look into.
   */
  private String reportPayment(String id, String paymentRef, long amount)
      throws IOException, InterruptedException {
    String body = new Gson().toJson(Map.of("payment_ref", paymentRef, "amount", amount));
    var request =
        HttpRequest.newBuilder(URI.create(adminUrl + "/admin/v1/orders/" + id + "/pay"))
            .header("Authorization", "Bearer " + adminToken)
            .header("Content-Type", "application/json")
            .timeout(Duration.ofSeconds(15))
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    var reply = http.send(request, HttpResponse.BodyHandlers.ofString());
    // The sale is purged. No repeat would change that, and it would hold up the queue.
    if (reply.statusCode() == 410) {
      return "refused: " + reply.body();
    }
    if (reply.statusCode() != 200) {
      throw new IOException("Doorbuster answered " + reply.statusCode() + ": " + reply.body());
    }
    return JsonParser.parseString(reply.body()).getAsJsonObject().get("outcome").getAsString();
  }

  private static String setting(String name, String fallback) {
    return Objects.requireNonNull(System.getenv().getOrDefault(name, fallback), "set " + name);
  }
}
