// No test may look for credentials on the network.
process.env.AWS_EC2_METADATA_DISABLED = "true";
