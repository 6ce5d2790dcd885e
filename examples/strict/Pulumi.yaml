name: payroll
description: A gateway and an agent that pass the policy pack's strict config
runtime: nodejs
