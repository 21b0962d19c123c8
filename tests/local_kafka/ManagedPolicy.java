import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Refuses small segments as Confluent Cloud does, and more for topics with certain names. */
public class ManagedPolicy implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata request) {
        Map<String, String> configs = request.configs();
        if (Long.parseLong(configs.getOrDefault("segment.bytes", "52428800")) < 52428800) {
            throw new PolicyViolationException("segment.bytes must be at least 52428800");
        }
        boolean onlyPolicy = Set.of("cleanup.policy").containsAll(configs.keySet());
        if (request.topic().endsWith(".policy-only") && !onlyPolicy) {
            throw new PolicyViolationException("only cleanup.policy may be set");
        }
        if (request.topic().endsWith(".no-settings") && !configs.isEmpty()) {
            throw new PolicyViolationException("nothing may be set");
        }
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
}
