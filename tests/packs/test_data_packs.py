"""The database, container, infrastructure, system and remote packs together, under the default config."""

import pytest
from support.project import Project

import dcg

BLOCKED = r"""
psql -Atc 'select 1' -c 'drop schema public cascade'
PGPASSWORD=x psql -h db -U app shop <<< 'delete from orders'
psql "$DATABASE_URL" -v ON_ERROR_STOP=1 -f wipe.sql
psql shop < wipe.sql
cat wipe.sql | docker compose -f dev.yml exec -T db psql -U app
for t in orders users; do psql -c "truncate $t"; done
mysql -uroot -psecret -Nse 'DROP DATABASE shop'
mariadb -u root -p shop < wipe.sql
sqlite3 -header app.db 'update users set admin = 1'
sqlite3 -cmd '.open app.db' :memory: 'drop table users'
duckdb md:shop -s 'drop schema raw cascade'
sqlcmd -S db -E -i wipe.sql
clickhouse-client --host db --password x --query='TRUNCATE TABLE events'
bq --location=EU query --use_legacy_sql=false 'DELETE FROM sales.orders WHERE true'
snow sql -c prod -f wipe.sql
cockroach sql --insecure -e 'drop database shop'
npx prisma db execute --schema prisma/schema.prisma --file wipe.sql
redis-cli -u redis://cache:6379 --no-auth-warning flushall
redis-cli --cluster call cache:7000 FLUSHALL
docker exec cache redis-cli -a "$PASSWORD" FLUSHDB
mongosh "$URI" --quiet --eval 'db.getSiblingDB("shop").orders.deleteMany({})'
mongosh shop --eval 'db.getCollectionNames().forEach(c => db[c].drop())'
python3 -c 'from sqlalchemy import text; c.execute(text("DELETE FROM orders"))'
node -e 'prisma.order.deleteMany({where: {}})'
RAILS_ENV=production bin/rails db:environment:set db:schema:load
docker compose run --rm --no-deps web python manage.py flush
poetry run flask db downgrade base
yarn prisma migrate reset
pnpm --filter api drizzle-kit push --force
./vendor/bin/sail down -v
docker -H ssh://prod volume rm data
docker compose -p shop --profile db down -t 0 -v
docker volume ls -q | xargs -r docker volume rm
docker run --rm -it --network host -e PGPASSWORD postgres:16 dropdb -h db shop
docker run --rm --entrypoint sh postgres:16 -c 'dropdb shop'
docker run --rm -v "$PWD":/w -w /w hashicorp/terraform:1.9 destroy
podman exec -it db mysql -e 'drop table orders'
kubectl exec -it -n db sts/pg -c postgres -- psql -c 'drop table orders'
kubectl delete -n shop --wait=false deploy/web pvc/data
kubectl delete --ignore-not-found namespaces staging
kubectl delete ns staging --dry-run="$MODE"
microk8s kubectl -n db delete pvc data
minikube kubectl -- delete ns shop
oc delete project shop
terraform plan -destroy && terraform apply -destroy
terragrunt --working-dir prod run --all --non-interactive -- destroy
ansible db -b -m shell -a 'dropdb shop'
ssh -tt -o BatchMode=yes db sudo -u postgres dropdb shop
ssh db -p 2222 'mkfs.ext4 /dev/sdb1'
sshpass -p x ssh db bash -s <<< 'crontab -r'
ssh db 'sudo chmod -R 755 ~'
mosh db -- zpool destroy tank
xzcat disk.img.xz | sudo tee /dev/mmcblk0 >/dev/null
sudo cp debian.iso /dev/disk/by-id/usb-stick
sudo /sbin/mkfs.vfat -F 32 -n BOOT /dev/sdb1
sudo mkfs.ext4 /dev/data/home
sudo parted --script /dev/sdb -- mklabel gpt mkpart primary 1MiB -1
sudo lvresize -l -100 vg/data
sudo chown -R "$USER" /usr
sudo chmod -R a+r /*
"""

ALLOWED = r"""
psql -f schema.sql shop
psql -c 'explain delete from orders' -c 'grant truncate on orders to app'
psql -c 'insert into t values (1) on conflict (id) do update set n = 2'
mysql -e 'drop temporary table scratch; drop index by_name on users'
sqlite3 :memory: 'create table t(a); delete from t; drop table t'
sqlite3 -readonly app.db 'delete from users'
bq query --dry_run 'DELETE FROM sales.orders WHERE true'
redis-cli -h flushall ping
node -e 'prisma.order.deleteMany({where: {id: 7}})'
python3 -c 'import pandas; frame.drop(index=[1]); settings.update(a=1)'
python manage.py migrate orders 0003
npx prisma migrate dev --name reset
bin/rails generate migration DropOrders
docker compose -f down.yml up -d && docker compose logs -f -t db
docker compose run --rm -v "$PWD":/app web echo down -v
docker rm -f web && docker system prune -f && docker build -t volume .
docker exec db grep -r 'DROP TABLE' /migrations
kubectl -n pvc delete pod ns --force
kubectl auth can-i delete namespaces
kubectl delete job --all && kubectl delete -f job.yaml
helm uninstall web && helm upgrade --install web ./chart
terraform apply -auto-approve && terraform workspace select destroy
pulumi up --yes
ssh db 'df -h; docker volume ls; crontab -l'
ssh-keygen -R db && scp app.conf db:/etc/app/
truncate -s 1G disk.img && mkfs.ext4 -L "$LABEL" disk.img && sudo mount -o loop disk.img /mnt
sudo parted -l; sudo wipefs /dev/sda; sudo gdisk -l /dev/sda; zfs list; diskutil list
sudo mount -t proc proc /mnt/root/proc && sudo umount -l /mnt/root/proc
sudo chown -R "$USER" . ~/.npm ~/.config /usr/local/lib/node_modules
chmod -R 755 "$OUT" src
(crontab -l; echo '@daily backup') | crontab -
man dropdb lvremove mkfs
"""


@pytest.fixture(scope="module")
def guard(scratch_root):
    project = Project.create(scratch_root)
    project.write("wipe.sql", "\ufeff-- start again\r\nDROP TABLE orders;\r\n")
    project.write("schema.sql", "CREATE TABLE lines (id int REFERENCES orders ON DELETE CASCADE);\n")
    with project.as_own_environment():
        yield dcg.Guard(project.root)


@pytest.mark.parametrize("command", BLOCKED.strip().splitlines())
def test_bulk_loss_is_blocked(guard, command):
    assert not guard.check(command).allowed


@pytest.mark.parametrize("command", ALLOWED.strip().splitlines())
def test_daily_work_passes(guard, command):
    verdict = guard.check(command)
    assert verdict.allowed, verdict.rulings


def test_a_statement_is_reported_once_under_its_client(guard):
    rulings = guard.check("mysql -e 'drop table orders'").rulings
    assert [ruling.rule_id for ruling in rulings] == ["database.mysql:drop-table"]


def test_disabling_a_client_leaves_the_others_guarded(project):
    project.configure('[packs]\ndisabled = ["database.sqlite"]\n')
    assert project.decision("sqlite3 app.db 'drop table orders'") == "allow"
    assert project.decision("psql -c 'drop table orders'") == "deny"
