export const idInArn = (arn: string): string => arn.slice(arn.lastIndexOf("/") + 1);
