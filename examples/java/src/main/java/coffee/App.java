package coffee;

import com.pulumi.Pulumi;
import com.pulumi.agentcore.Ai;
import com.pulumi.agentcore.AiArgs;
import com.pulumi.agentcore.inputs.FunctionArgs;
import com.pulumi.agentcore.inputs.ToolArgs;
import java.util.Map;

public class App {
    public static void main(String[] args) {
        Pulumi.run(ctx -> {
            var pricing = FunctionArgs.builder().handler("handlers/pricing.handler").build();
            var prices = ToolArgs.builder().function("pricing").toolSchema("./pricing.tools.json").build();
            var ai = new Ai("shop", AiArgs.builder()
                    .functions(Map.of("pricing", pricing))
                    .tools(Map.of("prices", prices))
                    .build());

            ctx.export("gatewayUrl", ai.gateways().applyValue(gateways -> gateways.get("default").url()));
        });
    }
}
