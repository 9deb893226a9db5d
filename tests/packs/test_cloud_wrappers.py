"""What cloud and hosting tools run for the user is judged, under the default config."""

import pytest

import dcg

# Each holds its payload where {} stands.
SHELL_WRAPPERS = [
    "aws ecs execute-command --cluster prod --task 1 --interactive --command '{}'",
    "aws ssm send-command --document-name AWS-RunShellScript --parameters commands='{}'",
    """aws ssm send-command --parameters 'commands=["cd /srv", "{}"]'""",
    """aws ssm send-command --parameters '{{"workingDirectory": ["/srv"], "commands": ["{}"]}}'""",
    "aws-vault exec prod -- {}",
    "aws-vault exec --duration 1h prod {}",
    "saml2aws exec -a prod -- {}",
    "az vm run-command invoke -g prod -n web --command-id RunShellScript --scripts '{}'",
    "az aks command invoke -g prod -n main -c '{}'",
    "az container exec -g prod -n web --exec-command '{}'",
    "az ssh vm -g prod -n web -- {}",
    "gcloud compute ssh web --zone europe-west1-b --command '{}'",
    "gcloud beta compute ssh web --command='{}'",
    "gcloud compute ssh web -- -t '{}'",
    "gcloud alpha compute tpus tpu-vm ssh train --worker all --command '{}'",
    "doctl compute ssh web --ssh-command '{}'",
    "hcloud server ssh -u root web {}",
    "hcloud server ssh web -- {}",
    "modal shell --volume data -c '{}'",
    "modal container exec ta-1 -- {}",
    "fly ssh console -a shop -C '{}'",
    "flyctl machine exec 1234 '{}'",
    "railway run -s api {}",
    "railway run -- {}",
    "railway ssh -s api -- {}",
    "heroku run -a shop -- {}",
    "heroku run '{}' -a shop",
    "heroku run:detached {} --app shop",
    "render jobs create srv-1 --start-command '{}'",
    "render ssh srv-1 -- {}",
    "netlify dev:exec {}",
    "vercel env run -e production -- {}",
    "firebase emulators:exec --only firestore '{}'",
]
SQL_WRAPPERS = [
    "aws rds-data execute-statement --resource-arn arn --sql '{}'",
    "aws athena start-query-execution --query-string '{}'",
    "az postgres flexible-server execute -n main -q '{}'",
    "gcloud spanner databases ddl update shop --ddl '{}'",
    "echo '{}' | gcloud sql connect main",
    "npx wrangler d1 execute shop --remote --command '{}'",
    "turso db shell shop '{}'",
    "turso db shell shop <<< '{}'",
    "supabase db query --linked '{}'",
    "neonctl psql main -- -c '{}'",
    "netlify db connect -q '{}'",
    "heroku pg:psql -a shop -c '{}'",
    "echo '{}' | fly postgres connect -a shop-db",
    "echo '{}' | railway connect Postgres",
    "echo '{}' | pscale shell shop main",
    "pscale sql shop main --query '{}'",
    "render psql shop -c '{}'",
]
CASES = [
    *((wrapper, "dropdb shop", "ls -l") for wrapper in SHELL_WRAPPERS),
    *((wrapper, "DROP TABLE users", "SELECT 1") for wrapper in SQL_WRAPPERS),
    ("echo {} | heroku redis:cli -a shop", "FLUSHALL", "PING"),
]


@pytest.fixture(scope="module")
def guard(shared_project):
    with shared_project.as_own_environment():
        yield dcg.Guard(shared_project.root)


@pytest.mark.parametrize(("wrapper", "destructive", "harmless"), CASES)
def test_a_wrapper_is_judged_by_what_it_runs(guard, wrapper, destructive, harmless):
    assert not guard.check(wrapper.format(destructive)).allowed
    assert guard.check(wrapper.format(harmless)).allowed


@pytest.mark.parametrize(
    "command",
    [
        "aws s3 sync dist s3://acme-site --delete",
        "aws s3 rm s3://acme-site/old.png",
        "aws cloudformation deploy --stack-name prod --template-file stack.yml",
        "aws --profile prod dynamodb delete-table help",
        "gcloud beta run deploy api --source .",
        "gcloud compute snapshots list --filter delete",
        "az group show --name delete",
        "fly secrets set MODE=destroy",
        "vercel deploy --prod",
        "railway run npm run delete",
        "supabase db push",
        "restic forget --keep-daily 7 --keep-weekly 4 --prune",
        "rclone sync photos remote:photos",
    ],
)
def test_daily_work_passes(guard, command):
    assert guard.check(command).allowed
